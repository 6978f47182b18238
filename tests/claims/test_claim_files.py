import pytest

from bestofk.app.workflows.claims import bundled_case
from bestofk.data.claims import parse_claim
from bestofk.data.errors import InputError
from bestofk.ingest.claim_files import claim_to_toml, parse_claim_file
from bestofk.ingest.sources.document import Document
from tests.claims.builders import CLEAN

CLAIM = """
quote = "Ours is best."
baselines = ["old"]
[[tables]]
source = "table.csv"
[search]
k = 50
[noise]
n = 1000
"""


@pytest.fixture
def write(tmp_path):
    def write(text, folder="paper"):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "table.csv").write_text(CLEAN)
        (tmp_path / folder / "claim.toml").write_text(text)
        return tmp_path / folder / "claim.toml"

    return write


def test_tables_are_found_beside_the_claim_file(cli, write):
    audit = cli("audit", write(CLAIM), "--json").json
    assert (audit["claim"], audit["verdict"], audit["budget"]["k"]) == ("claim", "holds", 50)
    assert audit["provenance"]["quote"] == "Ours is best."


def test_an_edited_file_replaces_its_claim_and_another_file_does_not(cli, write):
    cli("audit", write(CLAIM))
    assert cli("audit", write(CLAIM.replace("50", "60")), "--json").json["claim"] == "claim"
    assert cli("audit", write(CLAIM, "other"), "--json").json["claim"] == "claim-2"
    assert cli("audit", "claim", "--json").json["budget"]["k"] == 60


def test_a_claim_file_cannot_take_a_bundled_id(cli, write):
    audit = cli("audit", write(f'id = "genesys-350m"\n{CLAIM}'), "--json").json
    assert audit["claim"] == "genesys-350m-2"


def test_a_claim_survives_being_written_and_read():
    claim = bundled_case("genesys-350m").claim
    assert parse_claim_file(Document("c", "c.toml", claim_to_toml(claim).encode())) == claim


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'command = "touch ran"\n{CLAIM}', "command is not a key"),
        (CLAIM.replace("k = 50", "k = 0"), "search.k is 0"),
        (CLAIM.replace("k = 50", "k = true"), "search.k is True"),
        (CLAIM.replace("n = 1000", "se = nan"), "noise.se"),
        (CLAIM.replace("table.csv", "gone.csv"), "gone.csv: no such file"),
        (f"format = 2\n{CLAIM}", "format 2"),
        ("quote = ", "not valid TOML"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ('quote = "x"', "neither a table"),
    ],
    ids=range(9),
)
def test_a_bad_claim_file_is_refused_by_cause(cli, write, text, cause):
    outcome = cli("audit", write(text))
    assert outcome.status == 2
    assert cause in outcome.err


def test_a_refused_key_with_a_dot_in_it_is_named_whole():
    with pytest.raises(InputError, match=r"^tasks\.SQuAD 1\.1 is 3") as refused:
        parse_claim({"id": "a", "tasks": {"SQuAD 1.1": 3}})
    assert refused.value.field == "SQuAD 1.1"
