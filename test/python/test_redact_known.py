"""Known values. They are plain words here, so that no pattern would find them."""

import base64
import json
import os

import pytest
from agent_memory.redaction import RedactionError, Redactor

ONE, TWO = "marmalade", "trombonist"
MARK = "<REDACTED:literal-secret>"
SAVED_AS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


def redact(home, text=f"{ONE} and {TWO}"):
    return Redactor(home, home).redact(text)[0]


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(
    "document",
    [
        f"A_KEY: {ONE} # mine\n'NAME': \"{TWO}\"\n",
        f"version: 1\nrefs:\n  A: '{ONE}'\nrecords:\n  a/b:\n    kind: grant\n    payload:\n      refresh: {TWO}\n",
        f"records:\n  a/b: {{kind: api-key, key: {ONE}, env: {{B: '{TWO}'}}}}\n",
        f"A: |-\n  {ONE}\n  {TWO}\n",
        f'A: "{ONE[:4]}\\\n  {ONE[4:]}"\nB: "{TWO}',
        json.dumps({"A": ONE, "B": TWO}, indent=2),
    ],
    ids=["flat", "records", "flow", "block", "folded and torn", "json"],
)
def test_credentials(tmp_path, document, save):
    (tmp_path / ".credentials.yaml").write_bytes(save(document))
    assert redact(tmp_path) == f"{MARK} and {MARK}"


@pytest.mark.parametrize("typed", ["~/我的 dsh", ' "~/我的 dsh" ', "'~/我的 dsh'"])
def test_a_home_is_found_as_people_type_it(tmp_path, monkeypatch, typed):
    (tmp_path / "我的 dsh").mkdir()
    (tmp_path / "我的 dsh" / ".credentials.yaml").write_text(f"A: {ONE}")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert Redactor(dsh_home=typed).redact(ONE)[0] == MARK
    monkeypatch.setenv("DSH_HOME", typed)
    assert Redactor().redact(ONE)[0] == MARK


def test_what_describes_a_record_is_kept(tmp_path):
    (tmp_path / ".credentials.yaml").write_text(
        "# a long comment\nr:\n  scope: everything\n  expiresAt: tomorrow\nB: short\n"
    )
    text = "a long comment, everything, tomorrow, short"
    assert redact(tmp_path, text) == text


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(
    "content",
    [
        f"{ONE}\n",
        f'  "{ONE}"  ',
        f"# note\nMODE=production\nexport A='{ONE}' # mine\n",
        f"A = {ONE} # mine\nB=\n",
        f"# Netscape HTTP Cookie File\n#HttpOnly_.example.com\tTRUE\t/\tTRUE\t0\tsid\t{ONE}\n",
        f'".example.com";"TRUE";"/";"TRUE";"0";"sid";"{ONE}"\n',
        json.dumps({"access": ONE}),
    ],
    ids=["token", "quoted", "export", "spaced", "jar", "jar from a spreadsheet", "json"],
)
def test_listed_files(tmp_path, monkeypatch, content, save):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "我的 file").write_bytes(save(content))
    (tmp_path / "secrets.files").write_bytes(save('# list\n\n "~/我的 file" \n'))
    assert redact(tmp_path, f"{ONE} in production at .example.com") == f"{MARK} in production at .example.com"


def test_a_padded_token_is_no_assignment(tmp_path):
    (tmp_path / "token").write_text(f"{ONE}{TWO}==\n")
    (tmp_path / "secrets.files").write_text("token # beside this list\n")
    assert redact(tmp_path, f"see {ONE}{TWO}==") == f"see {MARK}"


def test_only_secret_named_variables_count(tmp_path, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", ONE)
    for name in ("PWD", "OLDPWD", "SSH_AUTH_SOCK", "GOOGLE_APPLICATION_CREDENTIALS", "DSH_SESSION_ID"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / ".env").write_text(f"MY_TOKEN={TWO}\nREGION=somewhere\n")
    assert redact(tmp_path, f"{ONE} {TWO} somewhere {tmp_path}") == f"{MARK} {MARK} somewhere {tmp_path}"


def test_encoded_spellings(tmp_path):
    value = f'{ONE}/"{TWO}'
    (tmp_path / ".credentials.yaml").write_text(f"A: {json.dumps(value)}\n")
    for form in (value, f"{ONE}%2F%22{TWO}", json.dumps(value)[1:-1], base64.b64encode(value.encode()).decode()):
        assert redact(tmp_path, f"see {form} now") == f"see {MARK} now"


def test_a_value_that_occurs_in_marks_leaves_them_alone(tmp_path):
    (tmp_path / ".credentials.yaml").write_text("A: REDACTED\n")
    assert redact(tmp_path, "REDACTED <REDACTED:jwt>") == f"{MARK} <REDACTED:jwt>"


def test_harvest_sees_a_new_value_and_warns_of_a_missing_file(tmp_path):
    redactor = Redactor(tmp_path, tmp_path)
    before = redactor.harvest()
    (tmp_path / ".credentials.yaml").write_text(f"A: {ONE}\n")
    (tmp_path / "secrets.files").write_text("\n~nobody-here/gone\n")
    assert redactor.harvest() == before + 1
    assert redactor.redact(ONE) == (MARK, 1)
    assert "line 2 of secrets.files" in redactor.warnings[0]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkdir, "not a regular file"),
        (os.mkfifo, "not a regular file"),
        (lambda path: path.write_bytes(b"a" * 5_000_000), "over 4 MiB"),
        (lambda path: path.write_bytes(ONE.encode("utf-16-le")), "Save it as UTF-8"),
    ],
)
def test_an_unreadable_source_stops_redaction(tmp_path, make, cause):
    redactor = Redactor(tmp_path, tmp_path)
    redactor.harvest()
    make(tmp_path / "listed")
    (tmp_path / "secrets.files").write_text("listed\n")
    for call in (redactor.harvest, lambda: redactor.redact("hello"), lambda: redactor.contains_secret(b"hello")):
        with pytest.raises(RedactionError, match=cause):
            call()
