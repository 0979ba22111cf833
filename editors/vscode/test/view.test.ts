// The Findings, Skipped and Journal views. Each test leaves the project as it found it.
import assert from "node:assert/strict";
import { original, packFindings, Session, want } from "./session";
import { View } from "./side-bar";

const files = ["app/api.py", "app/party.py", "other/build.sh", "other/run.js"];
const session = new Session("view", {
  prepare(session) {
    for (const path of files) {
      session.write(path, original(path));
    }
    session.write("policy.toml", "");
  },
});
const { code, read, write, remove, becomes } = session;
const findings = new View(code, "Findings");
const skipped = new View(code, "Skipped");
const journal = new View(code, "Journal");

const api = /^0\.80\s+PY_HTTP_SAFETY.*api\.py:\d+ · publish/;
const party = /^0\.73\s+PY_HTTP_SAFETY.*party\.py/;
const singles = [/eval runs.*run\.js:1/, /cd fails.*build\.sh:2/];
const fixedScript = original("other/build.sh").replace('"$1"', '"$1" || exit');

/** Declares a test after which the files, and the view's rows, are as they were at first. */
function scenario(name: string, run: () => Promise<void>): void {
  session.scenario(name, async () => {
    try {
      await run();
    } finally {
      for (const path of files) {
        write(path, original(path));
      }
    }
    // The next test must not click on rows that are still moving.
    await findings.row(api).waitFor();
    await findings.pressInTitle("Collapse All");
    await findings.lists(api, party, ...singles);
  });
}

scenario("lists the project with no file open, best first, and opens a row's code", async () => {
  await findings.open();
  await findings.lists(api, party, ...singles);
  await skipped.says("Packs that you skip");
  await journal.says("Each change that fixpack makes");
  await findings.expand(party);
  await findings.row("exit status").click();
  await code.tab("party.py").waitFor();
  await code.cursorAt(8, 5);
});

scenario("follows files on disk and unsaved text, and says when nothing is left", async () => {
  for (const path of files.slice(1)) {
    remove(path);
  }
  await findings.lists(api);
  await code.openFile("app/api.py");
  await code.page.keyboard.press("Control+a");
  await code.page.keyboard.press("Delete");
  await findings.says("No findings.");
  await code.tidy();
});

scenario("previews a row, applies it, and reverts it from the journal", async () => {
  await findings.press(api, "Preview");
  await code.reviewShows("timeout=10");
  await code.decide("Discard");
  assert.equal(read("app/api.py"), original("app/api.py"));
  await findings.press(api, "Apply");
  await code.decide("Apply");
  await becomes("app/api.py", want("api.py"));
  await findings.lists(party, ...singles);

  await journal.press(/PY_HTTP_SAFETY in app\/api\.py/, "Revert…");
  await code.reviewShows("timeout=10");
  await code.decide("Revert");
  await becomes("app/api.py", original("app/api.py"));
  await skipped.press(/api\.py.*reverted/, "Unskip");
  await findings.lists(api, party, ...singles);
});

scenario("applies the selected rows as one edit", async () => {
  await findings.row(party).click();
  await findings.row("cd fails").click({ modifiers: ["Control"], position: { x: 60, y: 10 } });
  await findings.pickInMenu(party, "Apply");
  await code.reviewShows("check=True", "exit");
  await code.decide("Apply");
  await becomes("app/party.py", want("party.py"));
  await becomes("other/build.sh", fixedScript);
  assert.equal(read("app/api.py"), original("app/api.py"));
  await findings.lists(api, /eval runs/);
  await code.tidy();
});

scenario("applies two findings of a file on the screen when their commands overlap", async () => {
  await code.openFile("app/party.py");
  await findings.expand(party);
  const rows = findings.pane.locator(".monaco-list-row", { hasText: /party\.py:\d+ · celebrate · PY-S/ });
  await rows.nth(1).waitFor();
  // Both are pressed in one turn of the page's event loop.
  await rows.locator('[aria-label="Apply"]').evaluateAll((buttons: { click(): void }[]) => {
    for (const button of buttons) {
      button.click();
    }
  });
  await findings.lists(api, ...singles);
  await code.saveEdit();
  assert.equal(read("app/party.py"), want("party.py"));
  await code.tidy();
});

scenario("skips packs, and takes them back from the message and from Skipped", async () => {
  await findings.press(api, "Skip");
  await findings.lists(party, ...singles);
  assert.match(read(".fixpack/skiplist.json"), /api\.py::publish/);
  await code.answer("Skipped", "Unskip");
  await findings.lists(api, party, ...singles);

  await findings.press(party, "Skip");
  await skipped.lists(/PY_HTTP_SAFETY.*party\.py/);
  await skipped.press("party.py", "Unskip");
  await skipped.says("Packs that you skip");
  assert.doesNotMatch(read(".fixpack/skiplist.json"), /PY_HTTP_SAFETY/);
});

scenario("groups by file and by rule, and applies a whole group", async () => {
  await findings.groupBy("File");
  await findings.lists(/api\.py.*3 findings/, /party\.py.*2 findings/, /run\.js/, /build\.sh/);
  await findings.expand(/api\.py/);
  await findings.row(api).waitFor();

  await findings.groupBy("Rule");
  await findings.press(/^PY-S201.*2 findings/, "Apply");
  await code.decide("Apply");
  await becomes("app/party.py", want("party.py").replace(", timeout=10", ""));
  await becomes("app/api.py", original("app/api.py").replace('"]])', '"]], check=True)'));
  await findings.row(/^PY-S201/).waitFor({ state: "detached" });
  await findings.groupBy("Pack");
});

scenario("shows new findings only, and applies no old one then", async () => {
  await findings.pressInTitle("Show New Findings Only");
  await findings.says("No new findings");
  const added = write("other/added.sh", original("other/build.sh").replace("make", "ls"));
  await findings.lists(/cd fails.*added\.sh/);
  await findings.pressInTitle("Preview All Fixes");
  await code.decide("Apply");
  await becomes(added, fixedScript.replace("make", "ls"));
  assert.equal(read("other/build.sh"), original("other/build.sh"));
  await findings.pane.getByRole("button", { name: "Show Old Findings Too" }).last().click();
  await findings.lists(api, party, ...singles);
});

scenario("says which linter could not run, and applies a row with checks", async () => {
  const linter = '[linters.absent]\ncommand = ["no-such-linter", "{files}"]\nformat = "sarif"\nfiles = ["*.js"]\n';
  write("policy.toml", `${linter}[[checks]]\nname = "tests"\ncommand = "touch ../tests.ran"\n`);
  session.fixpack("trust");
  await findings.says(/no-such-linter/);
  await findings.pressInTitle("Show What Was Not Checked");
  await code.editor.locator(".view-line", { hasText: "no-such-linter" }).waitFor();
  await findings.pickInMenu(party, "Apply with Checks");
  await code.decide("Apply with Checks");
  await code.notification("Kept 1 of 1").waitFor();
  assert.equal(read("app/party.py"), want("party.py"));
  assert.ok(session.exists("../tests.ran"));
  await findings.row(party).waitFor({ state: "detached" });
  write("policy.toml", "");
});

scenario("asks for trust when the list needs a linter, and then lists its packs", async () => {
  for (const path of ["shop/policy.toml", "shop/ruff.toml", "shop/orders.py"]) {
    write(path, original(path));
  }
  await findings.says(/were not run/);
  await code.reviewCommands();
  await code.row("Trust and run").click();
  await findings.press("RUFF_MODERNIZE", "Apply");
  await code.decide("Apply");
  await becomes("shop/orders.py", want("orders.py"));
  await findings.row("RUFF_MODERNIZE").waitFor({ state: "detached" });
  remove("shop");
});

scenario("shows a long list a page at a time", async () => {
  write("many.js", Array.from({ length: 203 }, (_, index) => `function run${index}(code) { eval(code); }\n`).join(""));
  await findings.says("210 findings");
  await findings.row("many.js").waitFor();
  await findings.row(api).click();
  await code.page.keyboard.press("End");
  await findings.row("7 more…").click();
  await findings.row("more…").waitFor({ state: "detached" });
  await code.page.keyboard.press("End");
  await findings.row("build.sh").waitFor();
  remove("many.js");
  await findings.row("many.js").waitFor({ state: "detached" });
});

scenario("lists closed files under Problems only while workspaceDiagnostics is on", async () => {
  await code.problems();
  session.configure({ "fixpack.workspaceDiagnostics": true });
  const all = [...packFindings, ...packFindings, "SH-S101-UNCHECKED-CD", "JS-Q203-EVAL"];
  await code.problems(...all);
  write("other/run.js", "");
  await code.problems(...all.slice(0, -1));
  await code.openFile("app/api.py");
  await code.lens("Apply").waitFor();
  await code.problems(...all.slice(0, -1));
  await code.tidy();
  session.configure({});
  await code.problems();
});
