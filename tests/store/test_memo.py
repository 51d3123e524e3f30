from sqlalchemy.orm import Session

from bot.store.memo import Room, lately


def decodings(keys, size, room):
    session, decoded = Session(), []

    def work(key):
        decoded.append(key)
        return key.upper(), size

    for key in keys:
        assert lately(session, "letters", key, lambda key=key: work(key), room) == key.upper()
    return "".join(decoded)


def test_what_fits_is_decoded_once():
    assert decodings("abcabc", 1, Room(10, fewest=2)) == "abc"


def test_the_longest_unused_makes_way_and_the_fewest_stay_however_large():
    assert decodings("abacab", 100, Room(10, fewest=2)) == "abcb"
