import json
from hashlib import sha256

from bozza.countries.it.reconcile import reconcile
from bozza.demo.specimens.dossier import TAXPAYER, YEAR
from bozza.demo.specimens.family import SPOUSE, family_dossier
from bozza.rules.dossier import Dossier, Paper
from tests.support.programs import run_bozza
from tests.support.typed import read_file


def test_the_sample_may_be_written_again_but_never_over_other_files(tmp_path):
    written = json.loads(run_bozza("sample", tmp_path, "--json").stdout)
    assert sorted(written["files"]) == sorted(path.name for path in tmp_path.iterdir())
    assert run_bozza("sample", tmp_path).returncode == 0

    (tmp_path / "cu-2026.pdf").write_bytes(b"a real one")
    refused = run_bozza("sample", tmp_path)
    assert (refused.returncode, (tmp_path / "cu-2026.pdf").read_bytes()) == (2, b"a real one")


def test_the_sample_family_has_its_costs_and_no_question_about_a_paper():
    files = family_dossier(photos=False, couple=True)
    readings = [(name, reading) for name, data in files.items() for reading in read_file(data)]
    papers = tuple(
        Paper(id=name, sha256=sha256(files[name]).hexdigest(), file=name, reading=each) for name, each in readings
    )
    hers = reconcile(Dossier(taxpayer=TAXPAYER, spouse=SPOUSE, year=YEAR, papers=papers))
    his = reconcile(Dossier(taxpayer=SPOUSE, spouse=TAXPAYER, declarant=False, year=YEAR, papers=papers))
    amounts = {each.type: each.amount for each in hers.expenses}
    assert [amounts[name] for name in ("school", "sport", "donation")] == ["560.00", "190.00", "100.00"]
    assert {each.type: each.amount for each in his.expenses} == {"mortgage": "2840.60", "renovation": "6600.00"}
    assert not hers.usages["preventivo.pdf"].counts
    assert {paper for each in (*hers.questions, *his.questions) for paper in each.papers} <= {"mutuo.pdf"}
