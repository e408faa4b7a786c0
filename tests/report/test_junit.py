from xml.etree import ElementTree

from tests.report import hostile
from tests.shell import FALSE, TRUE, verifier, write
from verifier.report.junit import junit


def test_each_claim_and_each_bad_file_is_a_case(tmp_path):
    write(tmp_path / "die.toml", TRUE, FALSE, {"that": FALSE, "expect": "refuted"})
    write(tmp_path / "broken.toml", "expected_cost() = 6")
    assert verifier("prove", ".", "--junit", "out/results.xml", cwd=tmp_path).returncode == 2
    root = ElementTree.parse(tmp_path / "out" / "results.xml").getroot()
    assert [root.get(total) for total in ("tests", "failures", "errors")] == ["4", "1", "1"]
    assert [(suite.get("name"), len(suite)) for suite in root] == [("die", 3), ("broken.toml", 1)]
    assert "expected_cost() is 6" in root.find(".//failure").text
    assert "broken.toml:15" in root.find(".//error").text


def test_any_text_is_well_formed_and_unknown_is_an_error():
    verdicts = [verdict for _, verdict in hostile.found(hostile.MARKUP + "\0\x1b\ufffe")]
    refuted, unknown = ElementTree.fromstring(junit(verdicts, []).encode()).iter("testcase")
    assert refuted.get("name").startswith(f"claim 1: {hostile.MARKUP}")
    assert [child.tag for child in (*refuted, *unknown)] == ["failure", "error"]
