import random
import time

import pytest
from agent_memory.failure import Failure
from agent_memory.notes import markdown
from memory_kit import KEY, said

CHECKLIST = "Release steps:\n1. tag\n\n# never on Friday\n- ask Ops\n    indented\n\\\n---\n## 约定"
TODAY = time.strftime("%Y-%m-%d")


def here(memory):
    return {"session": "session-a", "cwd": str(memory.project)}


def listed(memory):
    return {scope: [note["text"] for note in found] for scope, found in memory.ask("notes", **here(memory)).items()}


def change(memory, note, **changes):
    return memory.ask("note.change", note=note, **here(memory), **changes)


@pytest.mark.parametrize("scope", ["session", "project", "global"])
def test_a_note_keeps_its_lines_and_is_forgotten_whole(memory, scope):
    memory.note("before", scope)
    note = memory.note(CHECKLIST.replace("\n", "\r\n"), scope)
    memory.note("after", scope)
    assert listed(memory)[scope] == ["after", CHECKLIST, "before"]
    assert memory.find("friday") == [CHECKLIST]
    memory.ask("forget", note=note)
    assert listed(memory)[scope] == ["after", "before"] and memory.holding("Friday") == []


def test_further_lines_are_indented_and_never_blank_which_is_what_release_0_2_0_needs(memory):
    memory.note("one\n\n# two\n- three", "session")
    assert f"- （{TODAY}）one\n  \\\n  # two\n  - three\n" in (memory.root / "sessions/session-a.md").read_text()
    assert memory.ask("recall.notes", **here(memory))["session"]["text"] == f"- ({TODAY}) one\n  \n  # two\n  - three"


def test_any_lines_come_back_as_one_note():
    choose = random.Random(7)
    pieces = ["", "\\", "\\\\", "# h", "## h", "- b", "1. n", "> q", "---", "```", "<!--", "-->", "  x", "\ty", "中"]
    for _ in range(500):
        wording = markdown.tidied("\n".join(["start", *choose.choices(pieces, k=6)]))
        body = markdown.insert("## s\n\n- next\n", "s", markdown.entry_of("s", TODAY, wording).bullet)
        assert [entry.wording for entry in markdown.entries(body)] == [wording, "next"]


@pytest.mark.parametrize("scope", ["session", "project", "global"])
def test_a_correction_leaves_the_old_text_in_no_file(memory, scope):
    memory.say("The wombat listens on 5433", "something else")
    note = memory.note("The wombat listens on 5433", scope)
    memory.ask("pin.set", session="session-b", text="The wombat listens on 5433", holds=[note])
    assert len(memory.find("wombat")) > 1

    reply = change(memory, note, text=f"The wombat listens on 6000\nkey {KEY}")
    assert reply["redacted"] == 1 and listed(memory)[scope] == [reply["note"]["text"]]
    assert memory.holding("listens on 5433") == memory.holding(KEY[3:]) == []
    assert memory.find("wombat") == [reply["note"]["text"]] and memory.find("something") == ["something else"]


def test_a_match_that_was_read_while_it_was_being_forgotten_is_not_pinned_again(memory):
    memory.say("The wombat listens on 5433", "The heron listens on 80")
    found = [
        {"id": hit["id"], "line": hit["text"]}
        for hit in memory.ask("search", query="wombat heron", **here(memory))["hits"]
    ]
    memory.ask("forget", message=next(item["id"] for item in found if "wombat" in item["line"]))
    elsewhere = here(memory) | {"session": "session-b"}
    pin = {"text": str(found), "holds": [item["id"] for item in found], "found": found}
    memory.ask("pin.set", **elsewhere, **pin, revision=memory.ask("recall.notes", **elsewhere)["revision"])
    assert memory.holding("wombat") == []
    assert [item["line"] for item in memory.ask("pin.get", **elsewhere)["found"]] == ["The heron listens on 80"]


def test_a_correction_is_the_persons_and_stays_in_its_section(memory):
    memory.write("sessions/session-a.md", "## Ports\n- （2020-01-01）port 80 —— saved by the model\n## 约定\n")
    (old,) = memory.ask("notes", **here(memory))["session"]
    new = change(memory, old["id"], text="port 8080")["note"]
    assert (new["section"], new["date"], new["by"]) == ("Ports", TODAY, "person")


def test_changing_only_the_line_breaks_keeps_one_note(memory):
    change(memory, memory.note("one two"), text="one\ntwo")
    assert listed(memory)["project"] == ["one\ntwo"]


def test_a_note_moves_through_every_scope_with_its_date_and_author(memory):
    memory.say("use tabs")
    memory.write("sessions/session-a.md", "- （2020-01-01）use tabs —— saved by the model\n")
    (note,) = memory.ask("notes", **here(memory))["session"]
    for scope in ("global", "project", "session"):
        note = change(memory, note["id"], scope=scope)["note"]
        assert listed(memory) == {"global": [], "project": [], "session": []} | {scope: ["use tabs"]}
        assert (note["date"], note["by"], memory.agents.exists()) == ("2020-01-01", "model", scope == "global")
    assert memory.texts() == ["use tabs"]


def test_a_change_into_an_existing_note_merges_the_two(memory):
    memory.note("right")
    assert change(memory, memory.note("wrong"), text="right")["duplicate"]
    assert listed(memory)["project"] == ["right"]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"text": " "}, "bad_request"),
        ({"text": "x" * 4001}, "too_large"),
        ({"scope": "team"}, "bad_request"),
        ({"note": "note-0"}, "not_found"),
    ],
)
def test_a_refused_change_changes_nothing(memory, changes, code):
    request = {"note": memory.note("kept")} | changes
    before = memory.snapshot()
    with pytest.raises(Failure) as caught:
        change(memory, **request)
    assert caught.value.code == code and memory.snapshot() == before


def test_a_message_becomes_a_note_whole_and_is_then_recalled_once(memory):
    text = "The heron gateway times out after 30 s\nask Ops first"
    (message,) = memory.say(text, session="session-b")
    memory.ask("note.promote", message=message, **{"from": "session-b"}, **here(memory))
    assert listed(memory)["project"] == [text]
    assert memory.ask("recall.matches", query="When does the heron gateway time out?", **here(memory))["ids"] == []


@pytest.mark.parametrize("scope", ["session", "project", "global"])
@pytest.mark.parametrize("origin", ["project", "other"])
def test_a_forgotten_note_takes_the_message_that_it_was_made_from(memory, scope, origin):
    text = "The wombat listens on 5433  \nalways"
    for session in ("session-b", "its-fork"):
        memory.log(session, [said(text, 1), said("something else", 2)], cwd=str(getattr(memory, origin)))
    memory.scan()
    memory.ask("pin.set", session="session-c", text=text, holds=["m1"], found=[{"id": "m1", "line": text}])
    note = memory.ask("note.promote", message="m1", **{"from": "session-b"}, **here(memory))["note"]
    note = change(memory, note["id"], scope=scope)["note"]
    assert memory.json("forget", note["id"]) == {"notes": 1, "messages": 1, "conversations": 0}
    memory.scan(rebuild=True)
    assert memory.holding("wombat") == [] and memory.find("something", allProjects=True) == ["something else"]


def test_a_forgotten_note_leaves_other_words_and_other_projects_alone(memory):
    memory.say("use pnpm", "use pnpm 10")
    memory.say("use pnpm", session="session-b", cwd=memory.other)
    assert memory.ask("forget", note=memory.note("use pnpm"), **here(memory))["messages"] == 1
    assert memory.find("pnpm") == ["use pnpm 10"] and memory.find("pnpm", cwd=str(memory.other)) == ["use pnpm"]


def test_a_narrowed_note_counts_the_messages_that_still_say_it_elsewhere(memory):
    memory.say("use pnpm")
    memory.say("use pnpm", "use pnpm", session="session-b", cwd=memory.other)
    note, left = {"id": memory.note("use pnpm", "global")}, []
    for scope in ("project", "session", "project", "global"):
        reply = change(memory, note["id"], scope=scope)
        note, left = reply["note"], [*left, reply["twinsLeft"]]
    assert left == [2, 1, 0, 0]


@pytest.mark.parametrize("long", ["word " * 790, "缓存" * 1990], ids=["en", "zh"])
@pytest.mark.parametrize("count", [1, 5])
def test_long_notes_share_what_the_others_leave(memory, long, count):
    ordinary = [memory.note("x" * 400), memory.note("by the model", by="model"), memory.note("use pnpm")]
    cut = [memory.note(f"{n} {long}") for n in range(count)]
    part = memory.ask("recall.notes", **here(memory))["project"]
    assert sorted(part["whole"]) == sorted(ordinary) and set(part["ids"]) == {*ordinary, *cut}
    assert part["text"].count(", cut short) ") == part["text"].count("…") == count and 2000 < part["bytes"] <= 2048
    assert [(len(hit), hit[-1]) for hit in memory.find(long[:4], maxChars=600)] == [(600, "…")] * count


def test_the_models_notes_never_cut_a_persons_that_fits(memory):
    note = memory.note("word " * 390)
    for n in range(5):
        memory.note(f"{n} " * 300, by="model")
    assert memory.ask("recall.notes", **here(memory))["project"]["whole"] == [note]


def test_an_old_note_among_200_is_found_unless_its_scope_has_no_budget(memory):
    lines = "".join(f"- （2025-02-01）module m{n} is owned by team t{n}\n" for n in range(199))
    long = "前言。" * 400 + "发票每季度导出一次"
    memory.write("sessions/session-a.md", f"{lines}- （2024-01-01）{long}\n")
    request = {"query": "发票多久导出一次？", **here(memory)}
    text = memory.ask("recall.matches", **request)["text"]
    assert text.startswith("- (2024-01-01, conversation note) …") and text.endswith("发票每季度导出一次")
    assert memory.ask("recall.matches", sessionBytes=0, **request)["text"] == ""


def test_only_text_that_left_the_store_counts_as_withdrawn(memory):
    def count(**quotes):
        return memory.ask("recall.withdrawn", **here(memory), **quotes)["count"]

    note = memory.note("port 80")
    memory.note("answer briefly\n\nand in French", "global")
    block = memory.agents.read_text().split("-->\n")[1].split("<!--")[0]
    kept, gone = memory.say("the start, the middle and the end", "soon gone", session="session-b")
    quotes = {"notes": ["port 80", "answer brie…"], "messages": ["…the middle…", "soon gone"], "blocks": [block]}
    note = change(memory, note, scope="session")["note"]["id"]
    assert count(**quotes, messageIds=[kept, gone]) == 0
    change(memory, note, text="port 8080")
    assert count(**quotes) == 1
    memory.ask("forget", message=gone)
    assert count(**quotes) == 2 and count(messageIds=[kept, gone]) == 1
    assert count(blocks=[block.replace("French", "German")]) == 1


def test_the_tabs_hits_are_marked_placed_and_paged(memory):
    shop = memory.folder / "商店"
    memory.say("Plan the release", "the databases moved, 镜像缓存 too", "unrelated words", session="s", cwd=shop)

    def browse(query, limit=20):
        return memory.ask("browse", query=query, limit=limit, allProjects=True)

    first, *others = browse("database 镜像")["hits"]
    assert (first["marks"], first["project"], first["opening"]) == (["databases", "镜像"], "商店", "Plan the release")
    assert not first["nearby"] and [(hit["nearby"], hit["marks"]) for hit in others] == [(True, [])] * 2
    assert browse("DB")["hits"][0]["marks"] == browse("datab")["hits"][0]["marks"] == ["databases"]
    assert not any(hit["nearby"] for hit in browse(first["date"])["hits"])

    memory.note("filler " * 200 + "quokka")
    (hit,) = browse("quokka")["hits"]
    assert len(hit["text"]) < len(hit["note"]["text"]) == 1406 and hit["project"] == "app"

    memory.say(*(f"wombat {n}" for n in range(30)))
    assert [(len(page["hits"]), page["rest"]) for page in (browse("wombat"), browse("wombat", 40))] == [
        (20, "more"),
        (30, "none"),
    ]
    memory.say(*(f"wombat {n}" for n in range(30, 120)))
    assert browse("wombat", 120)["rest"] == "capped"
