import tomllib

from tests.support import ROOT
from verifier.language.one_claim import with_one_claim

LAYOUTS = [
    'a = 1\nclaims = [\n{that = "}", for = {n = [1]}}, # {\n {that = "[[claims]]"},\n]\n[b]\nc = 2',
    '[[claims]]\nthat = "1"\n[meta]\nclaims = [{a = 1}]\n[claims.for]\nn = [\n[1]]\n[[ "claims" ]]',
    's = """\n[[claims]]\n\n\n\n"""\nclaims-x = 1\n[[meta.claims]]\n[[\'claims\']]\nthat = "1"\r\n',
    '"cl\\u0061ims" = [{}, {that = "2"}]\n"" = 1',
]


def test_all_else_stays():
    bundled = (path.read_text("utf-8") for path in ROOT.glob("encodings/*.toml"))
    for text in (*LAYOUTS, *bundled):
        rules = tomllib.loads(text)
        claims = rules.pop("claims")
        assert tomllib.loads(with_one_claim(text, None)) == rules
        for number, claim in enumerate(claims, 1):
            assert tomllib.loads(with_one_claim(text, number)) == rules | {"claims": [claim]}


def test_a_comment_goes():
    assert "#" not in with_one_claim(LAYOUTS[0], 2)
