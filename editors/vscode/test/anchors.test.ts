// Anchors: finding one for a request, marking it, and moving a note to it.
import assert from "node:assert/strict";
import { original, Session, want } from "./session";

const session = new Session("anchors");
const { code, scenario, read, write, becomes } = session;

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
