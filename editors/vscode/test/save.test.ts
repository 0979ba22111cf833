// Saving: fixes on save, and what is saved after an edit to several files.
import assert from "node:assert/strict";
import { original, packFindings, replace, Session, v4a, want } from "./session";

const session = new Session("save");
const { code, scenario, read, write, becomes } = session;
const crlf = (text: string) => text.replaceAll("\n", "\r\n");

scenario("fixes on save, twice, with emoji and either line end", async () => {
  await session.configureAndWait({ "fixpack.fixOnSave": true });
  await session.savesTwiceAs(await session.openNew("lf.py", original("app/party.py")), want("party.py"));
  await session.savesTwiceAs(
    await session.openNew("windows.py", crlf(original("app/party.py"))),
    crlf(want("party.py")),
  );
});

scenario("fixes on save with Ruff's fixes", async () => {
  session.fixpack("trust", "shop");
  await code.openFile("shop/orders.py");
  await code.lens("Apply RUFF_MODERNIZE").waitFor();
  await session.savesTwiceAs("shop/orders.py", want("orders.py"));
});

scenario("does not make a fix again on save once it has been undone", async () => {
  const path = await session.openNew("undone.py", original("app/party.py"));
  await code.touchAndSave();
  assert.equal(read(path), want("party.py"));
  await code.page.keyboard.press("Control+z");
  await code.problems(...packFindings);
  await code.saveEdit();
  assert.equal(read(path), original("app/party.py"));
});

for (const [hooks, settings] of Object.entries({
  "fix on save": { "fixpack.fixOnSave": true },
  "auto-save": { "files.autoSave": "onFocusChange", "files.trimTrailingWhitespace": true },
  "other save hooks": {
    "files.trimTrailingWhitespace": true,
    "editor.codeActionsOnSave": { "source.fixAll.fixpack": "explicit" },
  },
})) {
  scenario(`saves only what a review showed, with ${hooks} on`, async () => {
    await session.configureAndWait(settings);
    const before = original("app/party.py").replace("import requests", "import requests  ");
    const open = await session.openNew(`open${hooks.length}.py`, before);
    const closed = write(`app/closed${hooks.length}.py`, before);
    const hunks = [closed, open].map((path) => replace(path, "def celebrate(url):", "def party(url):"));
    await code.pastePatch(v4a(...hunks));
    await code.decide("Apply");
    await code.notification("2 files").waitFor();
    await code.showing(open);
    for (const path of [open, closed]) {
      await becomes(path, before.replace("celebrate", "party"));
    }
    await code.answer("2 files", "Undo");
    await code.decide("Revert");
    await code.notification("Reverted").waitFor();
    for (const path of [open, closed]) {
      await becomes(path, before);
    }
  });
}

scenario("saves only what a review showed, although auto-save reaches some files first", async () => {
  await session.configureAndWait({ "files.autoSave": "afterDelay", "files.trimTrailingWhitespace": true });
  const paths = Array.from({ length: 15 }, (_, index) => write(`many/${index}.txt`, "first\nkept  \none\n"));
  await code.openFile("many/0.txt");
  await code.pastePatch(v4a(...paths.map((path) => replace(path, "one", "two"))));
  await code.decide("Apply");
  await code.notification("Patched 15 files").waitFor();
  for (const path of paths) {
    assert.equal(read(path), "first\nkept  \ntwo\n", path);
  }
  await code.tab("14.txt").waitFor({ state: "detached" });
});

scenario("keeps the BOM and line ends of the files that it saves, adds and restores", async () => {
  await session.configureAndWait({});
  const open = write("bytes/open.txt", "one\n");
  const closed = write("bytes/closed #%?.txt", "\ufeffé one\r\n");
  const deleted = write("bytes/deleted.txt", "\ufeffone\r\n");
  await code.openFile(open);
  await code.pastePatch(
    v4a(replace(open, "one", "two"), replace(closed, "é one", "é two"), `*** Delete File: ${deleted}\n`),
  );
  await code.decide("Apply");
  await becomes(closed, "\ufeffé two\r\n");
  await code.answer("3 files", "Undo");
  await code.decide("Revert");
  await becomes(closed, "\ufeffé one\r\n");
  await becomes(deleted, "\ufeffone\r\n");
  await code.notification("Reverted").waitFor();
  await code.tidy();

  await session.configureAndWait({ "files.eol": "\r\n" });
  await code.openFile(open);
  await code.pastePatch(v4a(replace(open, "one", "two"), "*** Add File: bytes/added.sh\n+ls\n"));
  await code.decide("Apply");
  await code.notification("2 files").waitFor();
  assert.equal(read("bytes/added.sh"), "ls\n");
});

// A save by VS Code would damage each of these files. `text` has "one" where the patch is to put "two".
const fragile = [
  { name: "mixed-closed", text: "a\r\nb\none\r\n" },
  { name: "mixed-open", text: "a\r\nb\none\r\n", isOpen: true },
  { name: "latin1-open", text: "café\none\n", encoding: "latin1" as const, isOpen: true },
  { name: "misread", text: "ééé = one\n", line: "ééé = one", settings: { "files.encoding": "windows1252" } },
];
for (const { name, text, line = "one", encoding, isOpen, settings = {} } of fragile) {
  scenario(`refuses to save a ${name} file, and patches it once the files are closed`, async () => {
    await session.configureAndWait(settings);
    const path = write(`bytes/${name}.txt`, Buffer.from(text, encoding));
    const other = write(`bytes/beside-${name}.md`, "one\n");
    await code.openFile(isOpen ? path : other);
    const patch = v4a(replace(other, "one", "two"), replace(path, line, line.replace("one", "two")));
    await code.pastePatch(patch);
    await code.decide("Apply");
    await code.notification(`${name}.txt`).waitFor();
    assert.deepEqual(session.readBytes(path), Buffer.from(text, encoding));
    assert.equal(read(other), "one\n");

    await code.tidy();
    await code.pastePatch(patch);
    await code.decide("Apply");
    await code.notification("Patched 2 files").waitFor();
    assert.deepEqual(session.readBytes(path), Buffer.from(text.replace("one", "two"), encoding));
  });
}

scenario("refuses to add a file in an encoding that may lack its characters", async () => {
  await session.configureAndWait({ "files.encoding": "windows1252" });
  const open = write("bytes/ascii.txt", "one\n");
  await code.openFile(open);
  await code.pastePatch(v4a(replace(open, "one", "two"), "*** Add File: bytes/korean.txt\n+한글\n"));
  await code.decide("Apply");
  await code.notification("korean.txt").waitFor();
  assert.equal(session.exists("bytes/korean.txt"), false);
  assert.equal(read(open), "one\n");
});

scenario("refuses the whole edit if the settings make one of its files read-only", async () => {
  await session.configureAndWait({
    "files.readonlyInclude": { "locked/**": true },
    "files.readonlyExclude": { "**/free.txt": true },
  });
  const free = write("locked/free.txt", "one\n");
  const locked = write("locked/locked.txt", "one\n");
  await code.openFile(free);
  await code.pastePatch(v4a(replace(free, "one", "two"), replace(locked, "one", "two")));
  await code.decide("Apply");
  await code.notification("locked.txt is read-only").waitFor();
  assert.deepEqual([free, locked].map(read), ["one\n", "one\n"]);
});

scenario("makes only the safe fixes for the generic source.fixAll, also beside its own kind", async () => {
  await session.configureAndWait({
    "fixpack.fixOnSave": false,
    "editor.codeActionsOnSave": { "source.fixAll": "explicit", "source.fixAll.fixpack": "explicit" },
  });
  const party = original("app/party.py");
  await session.savesTwiceAs(await session.openNew("generic.py", party.replace("(url):", "(url):  ")), party);
});

scenario("fixes on save beside Ruff, by each server's own kind of action", async () => {
  await session.configureAndWait({
    "fixpack.fixOnSave": false,
    "editor.codeActionsOnSave": {
      "source.fixAll.fixpack": "explicit",
      "source.fixAll.ruff": "explicit",
      "source.organizeImports": "explicit",
    },
  });
  await session.savesTwiceAs(
    await session.openNew("both.py", original("app/both.py"), "F401", "F541", "F541", "I001"),
    want("both.py"),
  );
  await code.problems();
});

scenario("reviews a fix of the whole project, lists it, and saves no half-typed line", async () => {
  await session.configureAndWait({});
  const script = original("other/build.sh");
  const fixed = script.replace('"$1"', '"$1" || exit');
  const closed = write("other/closed.sh", script);
  const typed = write("other/typed.sh", script);
  await code.openFile(typed);
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.insertText("echo half");
  await code.openFile("other/build.sh");
  await code.goTo(2, 2);
  await code.pick(await code.quickFixMenu(), /in the project/);
  await code.reviewShows("exit");
  assert.equal(read(closed), script);
  await code.decide("Apply");
  await code.answer("3 files", "Show");
  await code.row("typed.sh").click();
  await code.shows(`${fixed}echo half`);
  await becomes(closed, fixed);
  await becomes("other/build.sh", fixed);
  assert.equal(read(typed), script);
});
