// Restricted Mode, and the question of whether to trust a policy's commands. The first tests run before the workspace is trusted.
import assert from "node:assert/strict";
import { join } from "node:path";
import { bundledServer } from "./code-server";
import { original, packFindings, ruffFindings, Session, want } from "./session";
import { View } from "./side-bar";
import { eventually } from "./workbench";

const session = new Session("trust", {
  settings: {
    "security.workspace.trust.enabled": true,
    "security.workspace.trust.startupPrompt": "never",
    "terminal.integrated.allowInUntrustedWorkspace": true,
  },
  prepare(session) {
    session.copyProject();
    const ownCopy = `touch "${session.home}/own-copy.$1"; exec "${bundledServer()}" "$@"`;
    session.writeScript(join(session.project, ".venv/bin/fixpack"), ownCopy);
    session.configure({
      "fixpack.path": session.writeScript("planted", 'touch "$0.ran"'),
      "fixpack.fixOnSave": true,
      "fixpack.restricted": false,
      "fixpack.fixpack": { fixOnSave: true, restricted: false },
    });
  },
});
const { code, scenario, read, write, exists, remove, becomes } = session;
const findings = new View(code, "Findings");
const restricted = () => code.page.locator('[id^="status.workspaceTrust"]');

scenario("works in an untrusted workspace, which can neither name the server nor turn on fix on save", async () => {
  await restricted().waitFor();
  await session.savesTwiceAs(await session.openNew("untrusted.py", original("app/party.py")), original("app/party.py"));
  assert.equal(exists("../planted.ran"), false);
  assert.equal(exists("../own-copy.--version"), false);
});

scenario("lists and applies built-in findings in Restricted Mode, and says that the linters did not run", async () => {
  await findings.open();
  await findings.says(/trust/);
  await code.notification("do not run while the editor does not trust this folder").waitFor();
  await findings.press(/PY_HTTP_SAFETY.*untrusted\.py/, "Apply");
  await code.decide("Apply");
  await becomes("app/untrusted.py", want("party.py"));
  assert.equal(exists("../ruff.ran"), false);
  assert.equal(await code.notification("has no fixpack policy").count(), 0);
  await code.command("File: Focus on Files Explorer");
});

scenario("leaves the terminal's PATH alone in Restricted Mode", async () => {
  await code.runInTerminal('echo "$PATH" > ../path');
  assert.doesNotMatch(read("../path"), /fixpack\.fixpack/);
});

scenario("neither asks about a linter nor runs a trusted one until the workspace is trusted", async () => {
  const trusted = session.writeFolder("trusted", '[linters.ruff]\nargs = ["--select", "D100"]\n');
  session.fixpack("trust", "trusted");

  await code.openFile(session.writeFolder("unknown", "[linters.ruff]\n"));
  await code.lens("Apply").waitFor();
  assert.equal(await code.notification("Do you trust it?").count(), 0);
  await code.tidy();
  remove("unknown");
  await code.openFile(trusted);
  await code.problems(...packFindings);
  await code.lens("Apply").waitFor(); // lenses wait for Ruff
  assert.equal(exists("../ruff.ran"), false);

  session.configure({});
  await restricted().click();
  await code.page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await restricted().waitFor({ state: "detached" });
  await code.page.keyboard.press("Escape");
  await code.notification("has no fixpack policy").waitFor();
  await code.problems("RUFF-D100", ...packFindings);
  assert.equal(exists("../ruff.ran"), true);
  assert.equal(exists("../own-copy.serve"), true);
});

scenario("shows every command in the question of trust, and a policy's words as plain text", async () => {
  const link = "[docs](command:fixpack.showLog)";
  const names = Array.from({ length: 6 }, (_, index) => `tool${index}`);
  const linter = (name: string) =>
    `[linters.${name}]\ncommand = ["${name}", "${link}", "${"x".repeat(150)}", "{files}"]\nformat = "sarif"\nfiles = ["*.py"]\n`;
  await code.openFile(session.writeFolder("many", names.map(linter).join("")));
  await code.reviewCommands();
  // The list is longer and wider than the window, so it has to scroll and wrap.
  await code.editor.hover();
  await eventually(async () => {
    await code.page.mouse.wheel(0, 500);
    const shown = (await code.visibleText()).replaceAll("\n", "");
    assert.ok(shown.includes(`tool5 "${link}" ${"x".repeat(150)} {files}`), shown);
  });
  assert.doesNotMatch(await code.visibleText(), /x{150}/);
  await code.row("Not now").click();
  await code.showing("many.py");
  remove("many");

  session.configure({ "fixpack.logLevel": link });
  const warning = code.notification("the setting logLevel must be");
  await warning.waitFor();
  assert.equal(await warning.locator(".notification-list-item-message a").count(), 0);
  session.configure({});
});

scenario("applies a Ruff pack to unsaved text, once its command is trusted", async () => {
  write("shop/typed.py", "");
  await code.openFile("shop/typed.py");
  await code.copy(original("shop/orders.py"));
  await code.page.keyboard.press("Control+v");
  await code.shows(original("shop/orders.py"));
  await code.reviewCommands();
  await code.editor.locator(".view-line", { hasText: /^ruff\sin\sshop:\sruff\scheck/ }).waitFor();
  await code.row("Trust and run").click();
  await code.showing("typed.py");
  await code.problems(...ruffFindings);

  await code.goTo(5, 50);
  await code.pick(await code.quickFixMenu(), "RUFF_MODERNIZE");
  await code.shows(want("orders.py"));
  await code.problems();
  assert.equal(read("shop/typed.py"), "");
});

scenario("keeps a Ruff pack's lens and hover while Ruff's diagnostics are hidden", async () => {
  session.configure({ "fixpack.hideDiagnostics": ["ruff"] });
  await code.openFile("shop/orders.py");
  await code.lens("Apply RUFF_MODERNIZE").waitFor();
  await code.problems();
  await (await code.hoverAt(5, 50)).getByText("RUFF_MODERNIZE").first().waitFor();
  await code.page.keyboard.press("Escape");
  await code.lens("Apply RUFF_MODERNIZE").click();
  await code.shows(want("orders.py"));
  await code.command("File: Revert File");
  await code.shows(original("shop/orders.py"));

  session.configure({ "fixpack.hideDiagnostics": [] });
  await code.problems(...ruffFindings);
});
