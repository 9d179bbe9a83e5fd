from hypothesis import given
from hypothesis import strategies as st

from bozza.app.board import BoardRow
from bozza.app.board_sheet import Sheet, Wanted
from bozza.app.roll import Listing, Roll
from bozza.drafts.lifecycle import Stage
from bozza.store.values import Person

PEOPLE = st.builds(Person, name=st.sampled_from(["Ada", "Bo", "Cleo", "Zeta"]), household=st.sampled_from(["", "Zeta"]))
IDS = st.sampled_from([f"cl_{number}" for number in range(8)])


def row_of(entry):
    state = Stage.READY if entry.person.name < "C" else Stage.SENT
    return BoardRow(entry, state, 0, None, None, len(entry.title), False, 0, 0, frozenset({state}), False)


def sheet_of(roll):
    (sheet := Sheet(roll)).put(map(row_of, roll.listings))
    return sheet


@given(st.dictionaries(IDS, PEOPLE), st.lists(st.tuples(st.dictionaries(IDS, st.none() | PEOPLE), st.booleans())))
def test_a_roll_and_a_sheet_that_follow_changes_equal_new_ones(people, rounds):
    roll = Roll.of(Listing.of(*each) for each in people.items())
    sheet = sheet_of(roll)
    for changes, looked_at in (*rounds, ({}, True)):
        people = {key: person for key, person in (people | changes).items() if person}
        roll = roll.replacing(changes, [Listing.of(key, person) for key, person in changes.items() if person])
        if looked_at:
            sheet.put(row_of(roll.entries[key]) for key in sheet.follow(roll) if key in roll.entries)
    anew = Roll.of(Listing.of(*each) for each in people.items())
    assert (roll.entries, roll.listings, roll.words) == (anew.entries, anew.listings, anew.words)
    for wanted in (Wanted(), Wanted(state="ready"), Wanted(order="result"), Wanted(text="a", household="zeta")):
        assert sheet.choose(wanted, 0, 100) == sheet_of(anew).choose(wanted, 0, 100)
    family = {line.client.id for line in sheet.choose(Wanted(household="ZETA"), 0, 100).lines}
    assert family == {key for key, person in people.items() if person.household}
