// Installs the packaged extension in real VS Code and drives it as a user would. Starting the editor
// is the slow part, so the tests share one, and each has files of its own in editors/testdata/project.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, describe, it } from "node:test";
import { type CodeServer, findProgram, startCodeServer, writeJson } from "./code-server";
import { eventually, Workbench } from "./workbench";

const home = mkdtempSync(join(tmpdir(), "fixpack-vscode-"));
const project = join(home, "my project (é)");
const ruffRan = join(home, "ruff.ran");
let server: CodeServer;
let code: Workbench;

const read = (path: string) => readFileSync(join(project, path), "utf8");
const original = (path: string) => readFileSync(join("../testdata/project", path), "utf8");
const want = (name: string) => readFileSync(join("../testdata/want", name), "utf8");
const crlf = (text: string) => text.replaceAll("\n", "\r\n");
const packFindings = ["PY-S101-UNSAFE-HTTP", "PY-S201-SUBPROCESS-CHECK"];
const ruffFindings = ["UP006", "UP006", "UP032", "UP035", "UP035", "UP045"].map((code) => `RUFF-${code}`);

function becomes(path: string, content: string): Promise<void> {
  return eventually(() => {
    assert.equal(read(path), content);
  });
}

function configureWorkspace(settings: object): void {
  writeJson(join(project, ".vscode/settings.json"), settings);
}

function writeScript(name: string, body: string): string {
  const path = join(home, name);
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

/** Makes a folder with a policy and a Python file, and returns the file's path. */
function writeFolder(name: string, policy: string): string {
  mkdirSync(join(project, name));
  writeFileSync(join(project, name, "policy.toml"), policy);
  writeFileSync(join(project, name, `${name}.py`), original("app/party.py"));
  return `${name}/${name}.py`;
}

/** Opens a new file with this content, and waits for its pack's findings and any others named. */
async function openNew(name: string, content: string, ...findings: string[]): Promise<string> {
  const path = `app/${name}`;
  writeFileSync(join(project, path), content);
  await code.openFile(path);
  await code.problems(...packFindings, ...findings);
  return path;
}

async function savesTwiceAs(path: string, content: string): Promise<void> {
  for (const save of ["first", "second"]) {
    await code.touchAndSave();
    assert.equal(read(path), content, `after the ${save} save`);
  }
}

/** Changes the workspace's settings, and waits until the server has them. */
async function configureAndWait(settings: object): Promise<void> {
  // A test can see that the settings have arrived only by a change in the diagnostics.
  await code.openFile("other/config.yaml");
  configureWorkspace(settings);
  await code.problems("YAML-E101-DUPLICATE-KEY");
  configureWorkspace({ ...settings, "fixpack.languages": { yaml: false } });
  await code.problems();
}

/** A test that leaves a picture of the editor in out/ if it fails. */
function scenario(name: string, run: () => Promise<void>): void {
  it(name, async () => {
    try {
      await run();
    } catch (failure) {
      await code.page.screenshot({ path: `out/failed ${name}.png` });
      throw failure;
    } finally {
      await code.tidy();
    }
  });
}

describe("the packaged extension in VS Code", () => {
  before(async () => {
    cpSync("../testdata/project", project, { recursive: true });
    execFileSync("git", ["init", "--quiet", project]);
    configureWorkspace({
      "fixpack.path": writeScript("planted", 'touch "$0.ran"'),
      "fixpack.fixOnSave": true,
      "fixpack.restricted": false,
      "fixpack.fixpack": { fixOnSave: true, restricted: false },
    });
    // The tests' Ruff is not on the PATH that extensions get, so it becomes the project's own copy.
    mkdirSync(join(project, ".venv/bin"), { recursive: true });
    const ruff = `#!/bin/sh\n: > "${ruffRan}"\nexec "${findProgram("ruff")}" "$@"\n`;
    writeFileSync(join(project, ".venv/bin/ruff"), ruff, { mode: 0o755 });
    server = await startCodeServer(home, [resolve("fixpack.vsix"), resolve("out/ruff.vsix")]);
    code = await Workbench.open(server.url, project);
    await code.command("View: Toggle Problems");
  });

  after(async () => {
    try {
      await code.close();
    } finally {
      await server.stop();
      cpSync(join(home, "data/logs"), "out/logs", { recursive: true });
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    }
  });

  const restricted = () => code.page.locator('[id^="status.workspaceTrust"]');

  scenario("works in an untrusted workspace, which can neither name the server nor turn on fix on save", async () => {
    await restricted().waitFor();
    await savesTwiceAs(await openNew("untrusted.py", original("app/party.py")), original("app/party.py"));
    assert.equal(existsSync(join(home, "planted.ran")), false);
  });

  scenario("neither asks about a linter nor runs a trusted one until the workspace is trusted", async () => {
    const trusted = writeFolder("trusted", '[linters.ruff]\nargs = ["--select", "D100"]\n');
    const env = { ...process.env, XDG_CONFIG_HOME: join(home, "config") };
    execFileSync(resolve("dist/fixpack"), ["trust", "trusted"], { cwd: project, env });

    await code.openFile(writeFolder("unknown", "[linters.ruff]\n"));
    await code.notification("do not run while the editor does not trust this folder").waitFor();
    await code.problems(...packFindings);
    assert.equal(await code.notification("Do you trust it?").count(), 0);
    await code.tidy();
    rmSync(join(project, "unknown"), { recursive: true });
    await code.openFile(trusted);
    await code.problems(...packFindings);
    await code.lens("Apply").waitFor(); // lenses wait for Ruff
    assert.equal(existsSync(ruffRan), false);

    configureWorkspace({});
    await restricted().click();
    await code.page
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await restricted().waitFor({ state: "detached" });
    await code.page.keyboard.press("Escape");
    await code.problems("RUFF-D100", ...packFindings);
    assert.equal(existsSync(ruffRan), true);
  });

  scenario("shows findings, and the point of the hover without scrolling", async () => {
    await code.openFile("app/api.py");
    await code.problems(...packFindings);
    await code.editor.locator(".squiggly-hint").first().waitFor();
    await code.lens("Apply").waitFor();
    const hover = await code.hoverAt(9, 20);
    await hover.getByText("timeout=10").last().waitFor({ state: "attached" });
    await code.page.screenshot({ path: "out/hover.png" });
    const frame = await hover.boundingBox();
    for (const point of ["R*", "0.80", "AUTO", "PY_HTTP_SAFETY"]) {
      const box = await hover.getByText(point).first().boundingBox();
      assert.ok(frame && box && box.y < frame.y + frame.height, `${point} is out of sight`);
    }
  });

  scenario("shows every command in the question of trust, and a policy's words as plain text", async () => {
    const link = "[docs](command:fixpack.showLog)";
    const names = Array.from({ length: 6 }, (_, index) => `tool${index}`);
    const linter = (name: string) =>
      `[linters.${name}]\ncommand = ["${name}", "${link}", "${"x".repeat(150)}", "{files}"]\nformat = "sarif"\nfiles = ["*.py"]\n`;
    await code.openFile(writeFolder("many", names.map(linter).join("")));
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
    rmSync(join(project, "many"), { recursive: true });

    configureWorkspace({ "fixpack.logLevel": link });
    const warning = code.notification("the setting logLevel must be");
    await warning.waitFor();
    assert.equal(await warning.locator(".notification-list-item-message a").count(), 0);
    configureWorkspace({});
  });

  scenario("applies a Ruff pack to unsaved text, once its command is trusted", async () => {
    writeFileSync(join(project, "shop/typed.py"), "");
    await code.openFile("shop/typed.py");
    await code.copy(original("shop/orders.py"));
    await code.page.keyboard.press("Control+v");
    await code.shows(original("shop/orders.py"));
    await code.reviewCommands();
    await code.editor.locator(".view-line", { hasText: /^ruff\sin\sshop:\sruff\scheck/ }).waitFor();
    await code.page.screenshot({ path: "out/trust.png" });
    await code.row("Trust and run").click();
    await code.showing("typed.py");
    await code.problems(...ruffFindings);

    await code.goTo(5, 50);
    await code.pick(await code.quickFixMenu(), "RUFF_MODERNIZE");
    await code.shows(want("orders.py"));
    await code.problems();
    assert.equal(read("shop/typed.py"), "");
  });

  scenario("shows a Ruff pack's lens, and its decision and diff in the hover", async () => {
    await code.openFile("shop/orders.py");
    await code.problems(...ruffFindings);
    await code.lens("Apply RUFF_MODERNIZE").waitFor();
    const hover = await code.hoverAt(7, 12);
    await hover.getByText("AUTO").first().waitFor();
    await hover
      .getByText(/list\[str\]/)
      .last()
      .waitFor({ state: "attached" });

    // The manual's picture, with the hover dragged to its full height.
    const frame = await hover.boundingBox();
    assert.ok(frame);
    await code.page.mouse.move(frame.x + 100, frame.y + frame.height);
    await code.page.mouse.down();
    await code.page.mouse.move(frame.x + 100, frame.y + 600, { steps: 2 });
    await code.page.mouse.up();
    const height = frame.y + ((await hover.boundingBox())?.height ?? 0) - 27;
    await code.page.screenshot({ path: "out/screenshot.png", clip: { x: 323, y: 35, width: 777, height } });
  });

  scenario("keeps a Ruff pack's lens and hover while Ruff's diagnostics are hidden", async () => {
    configureWorkspace({ "fixpack.hideDiagnostics": ["ruff"] });
    await code.openFile("shop/orders.py");
    await code.lens("Apply RUFF_MODERNIZE").waitFor();
    await code.problems();
    await (await code.hoverAt(5, 50)).getByText("RUFF_MODERNIZE").first().waitFor();
    await code.page.keyboard.press("Escape");
    await code.lens("Apply RUFF_MODERNIZE").click();
    await code.shows(want("orders.py"));
    await code.command("File: Revert File");
    await code.shows(original("shop/orders.py"));

    configureWorkspace({ "fixpack.hideDiagnostics": [] });
    await code.problems(...ruffFindings);
  });

  scenario("applies a pack from the quick-fix menu, and reverts it", async () => {
    const path = await openNew("menu.py", original("app/api.py"));
    await code.goTo(9, 20);
    const menu = await code.quickFixMenu();
    assert.match(await menu.first().innerText(), /PY_HTTP_SAFETY/);
    await code.page.screenshot({ path: "out/menu.png" });
    await code.pick(menu, "PY_HTTP_SAFETY");
    await code.saveEdit();
    assert.equal(read(path), want("api.py"));
    await code.problems();

    await code.command("fixpack: Revert Last Change");
    await code.notification(/reverted/i).waitFor();
    await code.command("File: Save All");
    await becomes(path, original("app/api.py"));
  });

  scenario("previews and applies a pack from its lens", async () => {
    const path = await openNew("lens.py", original("app/api.py"));
    await code.lens("Preview").click();
    await code.showing(".diff");
    await code.editor.locator(".view-line", { hasText: "timeout=10" }).waitFor();
    await code.openFile(path);
    await code.lens("Apply").click();
    await code.problems();
    await code.command("File: Save All");
    await becomes(path, want("api.py"));
  });

  scenario("fixes all on command", async () => {
    const path = await openNew("all.py", original("app/api.py"));
    await code.command("fixpack: Fix All in This File");
    await code.saveEdit();
    assert.equal(read(path), want("api.py"));
  });

  scenario("applies a pack with checks, which can be cancelled and can leave it out", async () => {
    const path = writeFolder("checked", '[[checks]]\nname = "tests"\ncommand = "sh tests.sh"\n');
    const failWith = (steps: string) => {
      writeFileSync(join(project, "checked/tests.sh"), `if grep -q timeout checked.py; then ${steps}; fi`);
    };
    failWith("sleep 60");
    await code.openFile(path);
    await code.lens("Apply with checks").click();
    await code.reviewCommands();
    await code.row("Trust and run").click();
    await code.page.locator('[id="status.progress"]', { hasText: "Run 2" }).click();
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

  scenario("finds an anchor for a request, and marks it", async () => {
    await code.command("fixpack: Find Anchor for a Request");
    await code.page.getByText("Describe the change").first().waitFor();
    await code.type("reject a signup when the email domain is blocked");
    await code.page.keyboard.press("Enter");
    await code.row("SIGNUP_HANDLE_SIGNUP").waitFor();
    await code.page.screenshot({ path: "out/anchors.png" });
    await code.page.keyboard.press("Enter");
    await code.showing("signup.py");
    await code.cursorAt(5, 1);

    await code.pick(await code.quickFixMenu(), /markers around.*handle_signup/);
    await code.saveEdit();
    assert.equal(read("app/signup.py"), want("signup.py"));
  });

  scenario("applies a multi-file patch from the clipboard once its diff is accepted", async () => {
    await code.copy("Here is the change:\n\n```\n" + read("patches/greetings.v4a") + "```\n");
    // Had Cancel applied the patch, the second try would be refused.
    for (const answer of ["Cancel", "Apply"]) {
      await code.command("fixpack: Apply Patch from Clipboard");
      const added = code.page.locator(".view-line", { hasText: /^\+\s+return\s"Welcome/ });
      await added.waitFor();
      await code.row(answer).waitFor();
      await code.page.screenshot({ path: "out/confirm.png" });
      await code.row(answer).click();
      await added.waitFor({ state: "detached" });
    }
    await becomes("app/greet.py", want("greet.py"));
    await becomes("app/farewell.py", want("farewell.py"));
    assert.equal(existsSync(join(project, "app/legacy.py")), false);
  });

  scenario("refuses an ambiguous patch, and applies it once a quick fix has pinned it", async () => {
    await code.copy(read("patches/ambiguous.v4a"));
    await code.command("fixpack: Apply Patch from Clipboard");
    await code
      .notification(/User.*Order/s)
      .getByRole("button", { name: "Edit Patch" })
      .click();
    await code.showing("Untitled");
    await code.problems("ambiguous");
    assert.equal(read("app/models.py"), original("app/models.py"));

    await code.goTo(3, 4);
    const menu = await code.quickFixMenu();
    await code.page.screenshot({ path: "out/pin.png" });
    await code.pick(menu, "Order");
    await code.problems();
    await code.lens("Apply").click();
    await code.openFile("app/models.py");
    await code.saveEdit();
    assert.equal(read("app/models.py"), want("models.py"));
  });

  scenario("places a patch in unsaved text of any language", async () => {
    await code.openFile("other/list.txt");
    await code.page.keyboard.insertText("bread\n");
    await code.openFile("patches/list.v4a");
    await code.page.locator('[id="status.editor.mode"]', { hasText: "V4A Patch" }).waitFor();
    await code.lens("Apply").click();
    await code.openFile("other/list.txt");
    await code.editor.locator(".view-line", { hasText: "brown" }).waitFor();
    await code.command("File: Save All");
    await becomes("other/list.txt", want("list.txt"));
  });

  scenario("checks other languages and the policy", async () => {
    await code.openFile("other/run.js");
    await code.problems("JS-Q203-EVAL");
    await code.tidy();
    await code.openFile("other/build.sh");
    await code.problems("SH-S101-UNCHECKED-CD");
    await code.tidy();
    writeFileSync(join(project, "other/policy.toml"), '[modes]\n"PY-S101" = "never"\n');
    await code.openFile("other/policy.toml");
    await code.page.locator(".markers-panel .marker-message", { hasText: "detect-only" }).waitFor();
    writeFileSync(join(project, "other/policy.toml"), "");
  });

  scenario("writes a Fix Packet, toggles compact blocks and shows its log", async () => {
    await code.command("fixpack: Write Fix Packet");
    await code.showing("fix-packet.json");
    assert.match(read("fix-packet.json"), /PY-S101-UNSAFE-HTTP/);
    await code.command("fixpack: Toggle Compact Blocks");
    await code.notification("shown as written").waitFor();
    await code.command("fixpack: Show Log");
    await code.page
      .locator(".output-view .view-line", { hasText: /fixpack/ })
      .first()
      .waitFor();
    await code.command("View: Toggle Problems");
  });

  scenario("fixes on save, twice, with emoji and either line end, and with Ruff's fixes", async () => {
    await configureAndWait({ "fixpack.fixOnSave": true });
    await savesTwiceAs(await openNew("lf.py", original("app/party.py")), want("party.py"));
    await savesTwiceAs(await openNew("windows.py", crlf(original("app/party.py"))), crlf(want("party.py")));
    writeFileSync(join(project, "shop/saved.py"), original("shop/orders.py"));
    await code.openFile("shop/saved.py");
    await savesTwiceAs("shop/saved.py", want("orders.py"));
  });

  scenario("makes only the safe fixes for the generic source.fixAll, also beside its own kind", async () => {
    await configureAndWait({
      "fixpack.fixOnSave": false,
      "editor.codeActionsOnSave": { "source.fixAll": "explicit", "source.fixAll.fixpack": "explicit" },
    });
    const party = original("app/party.py");
    await savesTwiceAs(await openNew("generic.py", party.replace("(url):", "(url):  ")), party);
  });

  scenario("fixes on save beside Ruff, by each server's own kind of action", async () => {
    await configureAndWait({
      "fixpack.fixOnSave": false,
      "editor.codeActionsOnSave": {
        "source.fixAll.fixpack": "explicit",
        "source.fixAll.ruff": "explicit",
        "source.organizeImports": "explicit",
      },
    });
    await savesTwiceAs(
      await openNew("both.py", original("app/both.py"), "F401", "F541", "F541", "I001"),
      want("both.py"),
    );
    await code.problems();
  });

  scenario("says what to do about a missing or crashing server, and recovers", async () => {
    await code.openFile("app/api.py");
    await code.problems(...packFindings);
    server.configureMachine({ "fixpack.path": join(home, "other-server") });
    await code.notification(/other-server does not exist. Correct fixpack.path/).waitFor();
    await code.status.locator(".codicon-error").waitFor();
    await code.problems();

    writeScript("other-server", '[ "$1" = --version ] && echo "fixpack v0"');
    await code.status.click();
    await code.row("fixpack: Restart Server").click();
    const restart = code.notification("keeps crashing").getByRole("button", { name: "Restart" });
    await restart.waitFor();

    writeScript("other-server", `echo $$ > "$0.pid"; exec "${resolve("dist/fixpack")}" "$@"`);
    await restart.click();
    await code.status.locator(".codicon-check").waitFor();
    await code.problems(...packFindings);

    // A single crash needs nothing from the user.
    const pid = () => Number(readFileSync(join(home, "other-server.pid"), "utf8"));
    const first = pid();
    process.kill(first, "SIGKILL");
    await eventually(() => {
      assert.notEqual(pid(), first);
    });
    await code.command("View: Close All Editors");
    await code.problems();
    await openNew("after.py", original("app/api.py"));
  });
});
