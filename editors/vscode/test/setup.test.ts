// The first minutes and the server's life: init, the walkthrough, the terminal, and a server that cannot run.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bundledServer } from "./code-server";
import { original, packFindings, Session } from "./session";
import { View } from "./side-bar";
import { eventually } from "./workbench";

const session = new Session("setup");
const { code, scenario, read, write, exists } = session;
const findings = new View(code, "Findings");
const offer = "has no fixpack policy";

/** Opens a new repository with no policy in place of the workspace, and waits until fixpack works in it. */
async function openAnother(name: string): Promise<void> {
  write(`../${name}/party.py`, original("app/party.py"));
  session.commit(`../${name}`);
  await code.openFolder(join(session.home, name));
  await code.openFile("party.py");
  await code.lens("Apply").waitFor();
}

scenario("offers init where there is no policy, runs it, and opens what it wrote", async () => {
  await code.openFile("app/greet.py");
  await code.answer(offer, "Run init");
  await code.tab("policy.toml").waitFor();
  assert.match(read("policy.toml"), /new_since = "main"/);
  await findings.open();
  await findings.says("No new findings");
});

scenario("shows the walkthrough with its pictures", async () => {
  await code.command("fixpack: Get Started");
  const picture = code.page.locator(".getting-started-media img");
  for (const step of ["See the whole project", "Review, apply, and take back", "Fix as you go"]) {
    await code.page.locator(".getting-started-step .step-title", { hasText: step }).click();
    await code.page.locator(".getting-started-step.expanded", { hasText: step }).waitFor();
    await eventually(async () => {
      assert.ok(await picture.evaluate((image: { naturalWidth: number }) => image.naturalWidth > 0), step);
    });
  }
});

scenario("offers init in another folder only from the view, and never after Don't Ask Again", async () => {
  await openAnother("second");
  assert.equal(await code.notification(offer).count(), 0);
  await findings.open();
  await code.answer(offer, "Don't Ask Again");
  await findings.row("PY_HTTP_SAFETY").waitFor();

  await openAnother("third");
  await findings.open();
  await findings.row("PY_HTTP_SAFETY").waitFor();
  assert.equal(await code.notification(offer).count(), 0);
  assert.equal(exists("../second/policy.toml"), false);
  await code.command("File: Focus on Files Explorer");
});

scenario("runs the workspace's copy from npm, passes over a broken one, and goes back to its own", async () => {
  const binary = `node_modules/@fixpack/cli-${process.platform}-${process.arch}/fixpack`;
  session.writeScript(`third/${binary}`, `touch "${session.home}/npm.$1"; exec "${bundledServer()}" "$@"`);
  write("../third/node_modules/fixpack/package.json", "{}");
  session.writeScript("third/.venv/bin/fixpack", "exit 1");
  await code.command("fixpack: Restart Server");
  await eventually(() => {
    assert.equal(exists("../npm.serve"), true);
  });

  session.remove("../third/node_modules");
  await code.command("fixpack: Restart Server");
  await code.openFile("party.py");
  await code.lens("Apply").waitFor();
});

scenario("puts the server on the terminal's PATH, and follows fixpack.path", async () => {
  await code.runInTerminal("fixpack --version > ../version");
  assert.equal(read("../version"), session.fixpack("--version"));

  const script = `[ "$1" = serve ] || exec "${bundledServer()}" "$@"\ntee "$0.in" | "${bundledServer()}" "$@"`;
  const other = session.writeScript("bin/fixpack", script);
  session.server.configureMachine({ "fixpack.path": other });
  await eventually(() => {
    assert.match(read("../bin/fixpack.in"), /initialized/);
  });
  await code.runInTerminal("command -v fixpack > ../found");
  assert.equal(read("../found"), `${other}\n`);
});

scenario("asks the server for the lists only while the views are visible", async () => {
  // The last test's script keeps all that the server is sent.
  const sent = () => read("../bin/fixpack.in");
  await code.openFile("party.py");
  await code.lens("Apply").waitFor();
  assert.doesNotMatch(sent(), /"fixpack\.(list|skipped|journal)"/);
  await findings.open();
  await findings.row("PY_HTTP_SAFETY").waitFor();
  assert.match(sent(), /"fixpack\.list"/);
});

scenario("says what to do about a missing or crashing server, and recovers", async () => {
  await code.openFile("party.py");
  await code.problems(...packFindings);
  session.server.configureMachine({ "fixpack.path": join(session.home, "other-server") });
  await code.notification(/other-server does not exist. Correct fixpack.path/).waitFor();
  await code.status.locator(".codicon-error").waitFor();
  await findings.says("The fixpack server is not running.");
  await code.problems();

  session.writeScript("other-server", '[ "$1" = --version ] && echo "fixpack v0"');
  await code.status.click();
  await code.row("fixpack: Restart Server").click();
  const restart = code.notification("keeps crashing").getByRole("button", { name: "Restart" });
  await restart.waitFor();

  session.writeScript("other-server", `echo $$ > "$0.pid"; exec "${bundledServer()}" "$@"`);
  await restart.click();
  await code.status.locator(".codicon-check").waitFor();
  await code.problems(...packFindings);

  // A single crash needs nothing from the user.
  const pid = () => Number(readFileSync(join(session.home, "other-server.pid"), "utf8"));
  const first = pid();
  process.kill(first, "SIGKILL");
  await eventually(() => {
    assert.notEqual(pid(), first);
  });
  await code.command("View: Close All Editors");
  await code.problems();
  await code.openFile("party.py");
  await code.problems(...packFindings);
  await findings.row("PY_HTTP_SAFETY").waitFor();
});
