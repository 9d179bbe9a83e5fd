from bozza.rules.parameters import load_law


def test_a_year_replaces_and_drops_the_parameters_of_its_base(tmp_path):
    firm = 'source = "art. 1"\nfirmness = "confirmed"\n'
    weak = 'source = "art. 2"\nfirmness = "single_source"\nabout = { it = "Limite", en = "The cap" }\n'
    files = {
        2030: f'[kept]\n{firm}rate = "5%"\n[changed]\n{firm}cap = 1\n[ended]\n{firm}',
        2031: f'based_on = 2030\nnot_in_force = ["ended"]\n[changed]\n{weak}cap = 2.50',
    }
    for year, text in files.items():
        (tmp_path / str(year)).mkdir()
        (tmp_path / str(year) / "year.toml").write_text(text, encoding="utf-8")
    law = load_law(tmp_path, 2031)
    assert list(law.parameters) == ["kept", "changed"]
    assert (law.parameters["changed"]["cap"] * law.parameters["kept"]["rate"]).formula == "2.50 * 5%"
    assert law.parameters["changed"].caveat.en == "The cap: from one source only (art. 2)."
    assert law.digest != load_law(tmp_path, 2030).digest
