from bozza.app.client_import import import_clients, plan_import
from bozza.app.client_list import ClientList, Listed
from bozza.app.client_merge import merge_clients
from bozza.app.directory import Directory
from bozza.app.erasure import erase
from bozza.store.values import Person
from tests.support.office import office_at


def test_the_directory_follows_new_renamed_erased_imported_and_merged_clients(tmp_path, database_url):
    with office_at(tmp_path, database_url=database_url) as office:
        directory = Directory(office.store)

        def names():
            return [each.title for each in directory.search("")]

        bruno, carla = (office.clients.add(Person(name=name), "anna") for name in ("Bruno", "Carla"))
        assert names() == ["Bruno", "Carla"]
        office.clients.add(Person(name="Aldo"), "anna")
        office.clients.update(bruno.id, bruno.version, Person(name="Dino"), "anna", None)
        assert names() == ["Aldo", "Carla", "Dino"]
        office.clients.update(carla.id, carla.version, Person(name="Elsa"), "anna", None)
        assert names() == ["Aldo", "Dino", "Elsa"]
        erase(office, tmp_path, bruno.id, "anna")
        assert names() == ["Aldo", "Elsa"]
        assert [each.title for each in directory.search(carla.id)] == ["Elsa"]
        listed = ClientList(1, [Listed("1", Person(name="Bice"), None)])
        import_clients(office, listed, plan_import(office, listed, {}).sha256, {}, "anna")
        assert names() == ["Aldo", "Bice", "Elsa"]
        merge_clients(office, {directory.only(name).id: 1 for name in ("Aldo", "Bice")}, "anna")
        assert names() == ["Aldo", "Elsa"]
