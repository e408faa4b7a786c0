import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tests.shell import verifier
from tests.support import ROOT


def test_a_wheel_works_from_another_folder_and_checks_with_no_solver(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    venv.create(tmp_path / "env", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env" / "bin" / "python"]
    wheels = tmp_path.glob("*.whl")
    subprocess.run(
        [*pip, "install", "--no-deps", "--no-index", "--no-compile", *wheels], check=True
    )
    ours = Path(sysconfig.get_path("platlib"))
    (theirs,) = tmp_path.glob("env/lib/*/site-packages")

    def run(*arguments):
        command, env = [tmp_path / "env" / "bin" / "verifier"], {"PYTHONPATH": ""}
        done = verifier(*arguments, command=command, cwd=tmp_path, env=env)
        assert done.returncode == 0
        return done.stdout

    (theirs / "dependencies.pth").write_text(str(ours))
    assert "first-ace" in run("list")
    (tmp_path / "new.toml").write_text(run("new", "strategy"))
    assert "Wrote 6 files" in run("report", "new.toml", "first-ace", "--certificates", "proofs")
    run("ask", "switches", "sees_light(7)", "--engine", "sat", "--certificates", "proofs")

    (theirs / "dependencies.pth").unlink()
    for package in ours.glob("numpy*"):
        (theirs / package.name).symlink_to(package)
    assert run("--version").count("is not installed") == 2
    assert run("check", "proofs").count("ACCEPTED") == len(list(tmp_path.glob("proofs/*")))
