// Fixes from within a file: the hover, the menus, the lenses, the commands and anchors.
import assert from "node:assert/strict";
import { original, packFindings, Session, want } from "./session";

const session = new Session("fixes");
const { code, scenario, read, write, exists, becomes } = session;

/** Reverts the journal's latest entry, accepts the review, and saves. */
async function revertLast(...shown: string[]): Promise<void> {
  await code.command("fixpack: Revert Last Change");
  await code.reviewShows(...shown);
  await code.decide("Revert");
  await code.notification("Reverted").waitFor();
  await code.command("File: Save All");
}

scenario("shows findings, and the point of the hover without scrolling", async () => {
  await code.openFile("app/api.py");
  await code.problems(...packFindings);
  await code.editor.locator(".squiggly-hint").first().waitFor();
  await code.lens("Apply").waitFor();
  const hover = await code.hoverAt(9, 20);
  await hover.getByText("timeout=10").last().waitFor({ state: "attached" });
  const frame = await hover.boundingBox();
  for (const point of ["timeout=10", "0.80"]) {
    const box = await hover.getByText(point).first().boundingBox();
    assert.ok(frame && box && box.y < frame.y + frame.height, `${point} is out of sight`);
  }
});

scenario("opens a rule's page from its diagnostic and from its hover", async () => {
  await code.openFile("app/api.py");
  await code.problems(...packFindings);
  await code.page.locator(".markers-panel a", { hasText: "PY-S201" }).click();
  await code.tab("PY-S201").waitFor();
  await code.editor.locator(".view-line", { hasText: "check=True" }).first().waitFor();

  await code.openFile("app/api.py");
  const hover = await code.hoverAt(9, 20);
  await hover.locator(".markdown-hover a", { hasText: "PY-S101" }).click();
  await code.tab("PY-S101").waitFor();
});

scenario("applies a pack from the quick-fix menu, and reverts it after a review", async () => {
  const path = await session.openNew("menu.py", original("app/api.py"));
  await code.goTo(9, 20);
  const menu = await code.quickFixMenu();
  assert.match(await menu.first().innerText(), /timeout/);
  assert.doesNotMatch((await menu.allInnerTexts()).join("\n"), /markers/);
  await code.pick(menu, /./);
  await code.saveEdit();
  assert.equal(read(path), want("api.py"));
  await code.problems();

  await revertLast("timeout=10", "skiplist");
  await becomes(path, original("app/api.py"));
  assert.match(read(".fixpack/skiplist.json"), /menu\.py/);
});

scenario("skips no pack when it reverts one that was undone by hand", async () => {
  const path = await session.openNew("undone.py", original("app/party.py"));
  await code.lens("Apply").click();
  await code.problems();
  await code.page.keyboard.press("Control+z");
  await code.problems(...packFindings);
  await code.command("fixpack: Revert Last Change");
  const question = code.page.getByRole("dialog").filter({ hasText: "no longer in the files" });
  await question.getByRole("button", { name: "Revert" }).click();
  await code.notification("as reverted").waitFor();
  assert.equal(read(path), original("app/party.py"));
  assert.doesNotMatch(exists(".fixpack/skiplist.json") ? read(".fixpack/skiplist.json") : "", /undone\.py/);
});

scenario("previews a pack from its lens, and applies it from there", async () => {
  const path = await session.openNew("lens.py", original("app/api.py"));
  await code.lens("Preview").click();
  await code.reviewShows("timeout=10", "check=True");
  await code.decide("Apply");
  await code.problems();
  await code.command("File: Save All");
  await becomes(path, want("api.py"));
});

scenario("applies a pack once for a double click on its lens", async () => {
  const path = await session.openNew("twice.py", original("app/api.py"));
  await code.lens("Apply").dblclick();
  await code.problems();
  await code.saveEdit();
  assert.equal(read(path), want("api.py"));
  // One revert is enough only if the journal has the edit once.
  await revertLast();
  await becomes(path, original("app/api.py"));
});

scenario("fixes all once when the commands overlap", async () => {
  const path = await session.openNew("all.py", original("app/api.py"));
  await Promise.all([1, 2, 3].map(() => code.page.keyboard.press("F8")));
  await code.problems();
  await code.saveEdit();
  assert.equal(read(path), want("api.py"));
});

scenario("offers a review when Fix All has only suggested fixes", async () => {
  const path = write("other/suggested.sh", original("other/build.sh"));
  await code.openFile(path);
  await code.problems("SH-S101-UNCHECKED-CD");
  await code.command("fixpack: Fix All in This File");
  await code.answer("1 finding", "Review");
  await code.reviewShows("exit");
  await code.decide("Apply");
  await code.problems();
  await code.command("File: Save All");
  await becomes(path, original("other/build.sh").replace('"$1"', '"$1" || exit'));
});

scenario("ignores a rule in a file, and turns a rule off after a review", async () => {
  const path = session.writeFolder("quiet", "");
  await code.openFile(path);
  await code.problems(...packFindings);
  await code.goTo(7, 8);
  await code.pick(await code.quickFixMenu(), /Ignore PY-S101.* in this file/);
  await code.problems("PY-S201-SUBPROCESS-CHECK");
  await code.saveEdit();
  assert.match(read(path), /^# fixpack.*PY-S101/);

  await code.goTo(read(path).split("\n").length - 1, 8);
  await code.pick(await code.quickFixMenu(), /Turn PY-S201.* off/);
  await code.reviewShows("PY-S201");
  await code.decide("Apply");
  await code.problems();
  assert.match(read("quiet/policy.toml"), /PY-S201/);
});

scenario("applies a pack with checks, which can be cancelled and can leave it out", async () => {
  const path = session.writeFolder(
    "checked",
    '[[checks]]\nname = "[tests](command:fixpack.showLog)"\ncommand = "sh tests.sh"\n',
  );
  const failWith = (steps: string) => {
    write("checked/tests.sh", `if grep -q timeout checked.py; then ${steps}; fi`);
  };
  failWith("sleep 60");
  await code.openFile(path);
  await code.lens("Apply with checks").click();
  await code.reviewCommands();
  await code.row("Trust and run").click();
  await code.page.locator('[id="status.progress"]', { hasText: "Run 2" }).click();
  const progress = code.page.locator(".notification-list-item-message", { hasText: "Run 2" });
  await progress.waitFor();
  assert.equal(await progress.locator("a").count(), 0, "the check's name has become a link");
  await code.page.getByRole("button", { name: "Cancel" }).click();
  await code.page.getByText("the checks were cancelled").first().waitFor();
  assert.equal(read(path), original("app/party.py"));
  await code.tidy();

  failWith("echo refused; exit 1");
  await code.openFile(path);
  await code.command("fixpack: Apply All with Checks in This File");
  await code.notification("Kept 0 of 1 plan").waitFor();
  await code.editor.locator(".view-line", { hasText: "refused" }).waitFor();
  await code.tidy();

  failWith("true");
  await code.openFile(path);
  await code.command("fixpack: Apply All with Checks in This File");
  await code.notification("Kept 1 of 1 plan").waitFor();
  assert.equal(read(path), want("party.py"));
  await code.editor.locator(".view-line", { hasText: "timeout=10" }).waitFor();
  await code.problems();
});

scenario("checks other languages and the policy", async () => {
  await code.openFile("other/run.js");
  await code.problems("JS-Q203-EVAL");
  await code.tidy();
  await code.openFile("other/build.sh");
  await code.problems("SH-S101-UNCHECKED-CD");
  await code.tidy();
  write("other/policy.toml", '[modes]\n"PY-S101" = "never"\n');
  await code.openFile("other/policy.toml");
  await code.page.locator(".markers-panel .marker-message", { hasText: "detect-only" }).waitFor();
  write("other/policy.toml", "");
});

scenario("writes a Fix Packet, toggles compact blocks and shows its log", async () => {
  session.fixpack("trust", "shop");
  await code.command("fixpack: Write Fix Packet");
  await code.showing("fix-packet.json");
  assert.match(read("fix-packet.json"), /PY-S101-UNSAFE-HTTP/);
  await code.command("fixpack: Toggle Compact Blocks");
  await code.notification("shown as written").waitFor();
  await code.command("fixpack: Show Log");
  await code.page.locator(".output-view .view-line", { hasText: "[info]" }).first().waitFor();
});

scenario("lists the anchors for a request on one line each, and marks one from the Refactor menu", async () => {
  await code.findAnchor("validate the order");
  assert.match(await code.row("Order.validate").innerText(), /^Order\.validate\s*— app\/models\.py:7$/);
  await code.page.keyboard.press("Escape");

  await code.findAnchor("reject a signup when the email domain is blocked");
  await code.row("handle_signup").waitFor();
  await code.page.keyboard.press("Enter");
  await code.showing("signup.py");
  await code.cursorAt(5, 1);
  await code.pick(await code.refactorMenu(), /markers around.*handle_signup/);
  await code.saveEdit();
  assert.equal(read("app/signup.py"), want("signup.py"));
});

scenario("reviews the move of a note to a closed file, and reverts that and no older change", async () => {
  const note = "# TODO: greet the name politely\n";
  const path = write("app/notes.py", `${note}LIMIT = 3\n`);
  await code.openFile(path);
  await code.goTo(1, 4);
  await code.pick(await code.refactorMenu(), /Move this note to greet/);
  await code.reviewShows("politely");
  await code.decide("Apply");
  await becomes(path, "LIMIT = 3\n");
  await becomes("app/greet.py", original("app/greet.py").replace("\n", `\n    ${note}`));

  await code.command("fixpack: Revert Last Change");
  await code.decide("Revert");
  await becomes(path, `${note}LIMIT = 3\n`);
  await becomes("app/greet.py", original("app/greet.py"));
  assert.equal(read("app/signup.py"), want("signup.py"));
});
