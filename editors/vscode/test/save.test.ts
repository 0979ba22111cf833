// Saving: fixes on save, and what is saved after an edit to several files.
import assert from "node:assert/strict";
import { original, packFindings, Session, want } from "./session";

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
    const hunks = [open, closed].map((path) => `*** Update File: ${path}\n-def celebrate(url):\n+def party(url):\n`);
    await code.pastePatch(`*** Begin Patch\n${hunks.join("")}*** End Patch\n`);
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
