"""Which project a folder's memory is, and which store a command works on."""

import json
import shutil
import subprocess

import pytest
from memory_kit import said

QUESTION = "which port does the wombat use?"


@pytest.fixture
def folders(memory):
    """The repository, a subfolder, a linked worktree, and a subfolder of a goal's copy."""
    copies, beside = memory.dsh / "loopx-plugin/copies", memory.folder / "beside"
    for args in (["init"], ["commit", "--allow-empty", "-m", "first"], ["worktree", "add", beside]):
        git = ["git", "-c", "user.name=a", "-c", "user.email=a@b"]
        subprocess.run([*git, *args], cwd=memory.project, env=memory.env, check=True, capture_output=True)
    memory.write(copies / "g1.json", json.dumps({"version": 1, "original": str(memory.project)}))
    for folder in (memory.project / "web", copies / "g1/web"):
        folder.mkdir(parents=True)
    return [memory.project, memory.project / "web", beside, copies / "g1/web"]


def reaching(memory, cwd):
    place = {"session": "session-new", "cwd": str(cwd)}
    parts = [memory.ask("recall.notes", **place)["project"], memory.ask("recall.matches", query=QUESTION, **place)]
    recalled = sorted(line.partition(") ")[2] for part in parts for line in part["text"].splitlines())
    assert recalled == sorted(memory.find("wombat", cwd=str(cwd)))
    return recalled


def test_a_repository_has_one_memory_however_it_was_stored(memory, folders):
    for n, folder in enumerate(folders):
        memory.note(f"wombat note {n}", cwd=str(folder))
    memory.say("the wombat port is 1", session="live", cwd=folders[2])
    memory.log("scanned", [said("the wombat port is 2", 1)], cwd=str(folders[3]))
    memory.json("note", "wombat note 4", "--scope", "project", cwd=folders[2])
    everything = ["the wombat port is 1", "the wombat port is 2", *(f"wombat note {n}" for n in range(5))]
    assert [reaching(memory, folder) for folder in folders] == [everything] * 4
    assert reaching(memory, memory.other) == []
    assert len(memory.json("search", "wombat", "--json", cwd=folders[2])["hits"]) == 7
    (group,) = memory.json("export", "--project", folders[1])["groups"]
    assert group["folder"] == str(memory.project)


def test_what_a_subfolder_or_worktree_had_by_itself_keeps_its_reach(memory, folders):
    root, web, beside, copy = folders
    (root / ".git").rename(root / "hidden")
    note = memory.note("wombat of web", cwd=str(web))
    memory.note("wombat of beside", cwd=str(beside))
    memory.log("old", [said("the wombat port is 1", 1)], cwd=str(web))
    memory.scan()
    (root / "hidden").rename(root / ".git")
    memory.note("wombat of all", cwd=str(web))
    memory.scan(rebuild=True)
    memory.ask("note.change", note=note, text="wombat of the web", scope="project", cwd=str(web))

    expected = ["the wombat port is 1", "wombat of all", "wombat of the web"]
    assert reaching(memory, web) == reaching(memory, copy) == expected
    assert reaching(memory, beside) == ["wombat of all", "wombat of beside"]
    assert reaching(memory, root) == ["wombat of all"]
    assert memory.json("import", "-", stdin=memory.run("export").stdout)["imported"] == 0


def test_a_hit_names_its_project_however_that_was_stored(memory):
    memory.note("wombat", cwd=str(memory.folder / "商店"), session="elsewhere")
    memory.log("scanned", [said("wombat said", 1)], cwd=str(memory.folder / "码头"))
    memory.scan()
    memory.note("wombat here")

    def hits():
        found = memory.ask("browse", query="wombat", allProjects=True, cwd=str(memory.project))["hits"]
        return {hit["project"]: hit["appliesHere"] for hit in found}

    assert hits() == {"商店": False, "码头": False, "app": True}
    (memory.root / "projects/names.json").unlink()
    assert "商店" in hits()


def use_store(memory, profile, root, home=None):
    folder = memory.dsh / "profiles" / profile
    folder.mkdir(parents=True)
    record = {"version": 1, "profile": str(folder), "storeRoot": str(root), "dshHome": str(home or memory.dsh)}
    memory.write(memory.dsh / f"loopx-plugin/memory-stores/{profile}.json", json.dumps(record))
    memory.json("note", f"wombat of {profile}", "--root", root, "--no-scan")
    return folder


def test_a_command_uses_the_profiles_store_and_its_agents_file(memory):
    agents = memory.folder / "home2" / "AGENTS.md"
    use_store(memory, "web", memory.folder / "store", agents.parent)
    assert "wombat" in agents.read_text()
    assert memory.json("forget", "--text", "wombat", "--apply")["notes"] == 1
    assert not agents.exists() and not memory.root.exists()


def test_where_profiles_differ_a_command_names_their_stores(memory):
    first, second = memory.folder / "first", memory.folder / "second"
    use_store(memory, "web", first)
    profile = use_store(memory, "work", second)
    refused = memory.run("forget", "--text", "wombat", "--apply")
    assert refused.returncode == 2 and f"{first}, {second}" in refused.stderr

    shutil.rmtree(profile)
    assert "wombat of web" in memory.run("search", "wombat").stdout
    use_store(memory, "headless", memory.root)
    done = memory.run("search", "wombat")
    assert "wombat of headless" in done.stdout and f"A profile uses {first}" in done.stderr
