// A workspace of several folders, and commands that run while a tab of none of them is active.
import assert from "node:assert/strict";
import { original, packFindings, Session, want } from "./session";
import { View } from "./side-bar";

const session = new Session("roots", {
  folders: [".", "../second"],
  prepare(session) {
    session.write("app/api.py", original("app/api.py"));
    session.write("policy.toml", "");
    session.write("../second/app/party.py", original("app/party.py"));
    session.write("../second/policy.toml", "");
    session.commit("../second");
  },
});
const { code, scenario, read, write, exists, becomes } = session;
const findings = new View(code, "Findings");
const journal = new View(code, "Journal");
const adding = (name: string) => `*** Begin Patch\n*** Add File: ${name}\n+text\n*** End Patch\n`;

scenario("asks for the project if no file has been active", async () => {
  await code.pastePatch(adding("asked.txt"));
  await code.row("second").click();
  await code.decide("Apply");
  await becomes("../second/asked.txt", "text\n");
});

scenario("adds a patch's files to the last project while a file from outside is active", async () => {
  await code.openFile("app/party.py");
  await code.openFile(write(`${session.home}/outside/notes.txt`, "notes\n"));
  await code.pastePatch(adding("added.txt"));
  await code.decide("Apply");
  await becomes("../second/added.txt", "text\n");
  assert.equal(exists("../outside/added.txt"), false);
});

scenario("works on the project while a review is active", async () => {
  await code.openFile("app/party.py");
  await code.lens("Preview").click();
  await code.reviewShows("timeout=10");
  await code.findAnchor("celebrate");
  await code.row("app/party.py").waitFor();
  await code.page.keyboard.press("Escape");

  await code.command("fixpack: Write Fix Packet");
  await code.notification("lists 2 violations").waitFor();
  assert.match(read("../second/fix-packet.json"), /party\.py/);

  await code.tab("Review:").click();
  await code.command("fixpack: Revert Last Change");
  await code.decide("Revert");
  await becomes("../second/added.txt", undefined);
});

scenario("aims a refused patch at its own project while it is edited", async () => {
  write("app/models.py", original("app/models.py"));
  write("../second/app/models.py", original("app/models.py"));
  await code.openFile("app/party.py");
  await code.pastePatch(original("patches/ambiguous.v4a"));
  await code.answer("models.py", "Edit Patch");
  await code.lens("Apply patch").waitFor();
  await code.problems("ambiguous", ...packFindings);
  await code.goTo(3, 4);
  await code.pick(await code.quickFixMenu(), "Order");
  await code.problems(...packFindings);
  await code.lens("Apply").click();
  await code.decide("Apply");
  await becomes("../second/app/models.py", want("models.py"));
  assert.equal(read("app/models.py"), original("app/models.py"));
});

scenario("lists every root, applies rows of both, and keeps a journal for each", async () => {
  await findings.open();
  await findings.lists(/api\.py.*my project/, /party\.py.*second/);
  await findings.pressInTitle("Preview All Fixes");
  // Each project has its own review, and its own entry in the journal.
  await code.reviewShows("publish");
  await code.titleButton("Apply").click();
  await code.reviewShows("celebrate");
  await code.decide("Apply");
  await becomes("app/api.py", want("api.py"));
  await becomes("../second/app/party.py", want("party.py"));

  await journal.row(/PY_HTTP_SAFETY in app\/party\.py/).waitFor();
  await journal.press(/PY_HTTP_SAFETY in app\/api\.py/, "Revert…");
  await code.decide("Revert");
  await becomes("app/api.py", original("app/api.py"));
  assert.equal(read("../second/app/party.py"), want("party.py"));
});
