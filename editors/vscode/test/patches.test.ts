// Patches, and the review that they go through.
import assert from "node:assert/strict";
import { original, replace, Session, v4a, want } from "./session";

const session = new Session("patches");
const { code, scenario, read, write, exists, becomes } = session;

scenario("applies a patch of several files once it is accepted, lists them, and undoes it", async () => {
  await code.pastePatch("Here is the change:\n\n```\n" + read("patches/greetings.v4a") + "```\n");
  await code.reviewShows("Welcome,", "Goodbye,", "GREETING");
  await code.decide("Discard");
  // Had Discard applied the patch, the second try would be refused.
  await code.command("fixpack: Apply Patch from Clipboard");
  await code.decide("Apply");
  await becomes("app/greet.py", want("greet.py"));
  await becomes("app/farewell.py", want("farewell.py"));
  await becomes("app/legacy.py", undefined);

  await code.answer("3 files", "Show");
  await code.row(/legacy\.py.*deleted/).waitFor();
  await code.row(/greet\.py.*changed/).click();
  await code.showing("greet.py");
  await code.cursorAt(2, 1);

  await code.command("fixpack: Revert Last Change");
  await code.reviewShows("Welcome,", "GREETING");
  await code.decide("Revert");
  await becomes("app/greet.py", original("app/greet.py"));
  await becomes("app/farewell.py", undefined);
  await becomes("app/legacy.py", original("app/legacy.py"));
});

scenario("is decided by keys, the status bar or the palette, and discarded by closing or a newer review", async () => {
  const path = write("keys.txt", "one\n");
  const review = async (from: string, to: string) => {
    await code.pastePatch(v4a(replace(path, from, to)));
    await code.reviewShows(to);
  };
  const closed = () => code.tab("Review:").waitFor({ state: "detached" });
  await review("one", "by key");
  await code.page.keyboard.press("Control+Backspace");
  await closed();
  await review("one", "closed");
  await code.command("View: Close Editor");
  await closed();
  await review("one", "older");
  await review("one", "two");
  assert.equal(await code.tab("Review:").count(), 1);
  await code.page.keyboard.press("Control+Enter");
  await becomes(path, "two\n");
  await review("two", "three");
  await code.page.locator('[id="fixpack.fixpack.accept"]').click();
  await becomes(path, "three\n");
  await review("three", "four");
  await code.command("fixpack: Accept the Reviewed Change");
  await becomes(path, "four\n");
});

scenario("shows a review again if text was typed beside its change, and keeps that text", async () => {
  const path = write("other/typed.txt", "one\n");
  await code.pastePatch(v4a(replace(path, "one", "two")));
  await code.reviewShows("two");
  await code.openFile(path);
  await code.titleButton("Discard").waitFor({ state: "detached" });
  await code.page.keyboard.insertText("zero\n");
  await code.tab("Review:").click();
  await code.titleButton("Apply").click();
  await code.reviewShows("⚠", "zero");
  await code.decide("Apply");
  await code.shows("zero\ntwo\n");
  await code.saveEdit();
  assert.equal(read(path), "zero\ntwo\n");
});

scenario("leaves the review's keys to another tab of several diffs", async () => {
  const path = write("other/beside.txt", "one\n");
  await code.pastePatch(v4a(replace(path, "one", "two")));
  await code.reviewShows("two");
  await code.command("View: New Editor Group to the Right");
  await code.page.keyboard.press("F9");
  await code.page.locator(".editor-group-container.active .multiDiffEntry .modified .view-line").first().click();
  await code.titleButton("Discard").waitFor({ state: "detached" });
  await code.page.keyboard.press("Control+Enter");
  await code.page.keyboard.press("F7");
  await code.tab(/^Other/).waitFor({ state: "detached" });
  await code.tab("Review:").click();
  assert.equal(read(path), "one\n");
  await code.decide("Apply");
  await becomes(path, "two\n");
});

scenario("marks a line whose indentation alone changes", async () => {
  const path = write("other/indented.mk", "clean:\n\trm out\n");
  await code.pastePatch(v4a(replace(path, "\trm out", "  rm out")));
  await code.page.locator(".monaco-diff-editor .line-insert:visible").first().waitFor();
  await code.reviewShows("→rm", "··rm");
  await code.decide("Apply");
  await becomes(path, "clean:\n  rm out\n");
});

scenario("closes a review when the server restarts, and says so", async () => {
  const path = write("other/restarted.txt", "one\n");
  await code.pastePatch(v4a(replace(path, "one", "two")));
  await code.reviewShows("two");
  await code.command("fixpack: Restart Server");
  await code.notification("server stopped before").waitFor();
  await code.tab("Review:").waitFor({ state: "detached" });
  assert.equal(read(path), "one\n");
});

scenario("shows a warning above the change, before the decision", async () => {
  const path = write("alike.txt", "a\nsame\nb\nsame\n");
  await code.pastePatch(`--- a/${path}\n+++ b/${path}\n@@ -4 +4 @@\n-same\n+other\n`);
  await code.reviewShows("⚠", "other");
  await code.page.keyboard.press("Control+Enter");
  await becomes(path, "a\nsame\nb\nother\n");
});

scenario("writes a file that a patch adds, and Undo removes it with its folder", async () => {
  await code.pastePatch(v4a("*** Add File: new/folder/file.txt\n+text\n"));
  await code.decide("Apply");
  await becomes("new/folder/file.txt", "text\n");
  await code.answer("file.txt", "Undo");
  await code.decide("Revert");
  await code.notification("Reverted").waitFor();
  assert.equal(exists("new"), false);
});

scenario("moves an open file, reverts that, and moves it again", async () => {
  await code.openFile(write("other/here.txt", "one\n"));
  const patch = v4a("*** Update File: other/here.txt\n*** Move to: other/there.txt\n-one\n+two\n");
  await code.pastePatch(patch);
  await code.decide("Apply");
  await becomes("other/there.txt", "two\n");
  await code.answer("there.txt", "Undo");
  await code.decide("Revert");
  await becomes("other/here.txt", "one\n");
  await becomes("other/there.txt", undefined);
  await code.pastePatch(patch);
  await code.decide("Apply");
  await becomes("other/there.txt", "two\n");
  await becomes("other/here.txt", undefined);
});

scenario("applies a patch once for a double click on its lens", async () => {
  const path = write("other/count.txt", "start\n");
  // This patch could be applied any number of times.
  await code.openFile(write("other/count.v4a", v4a(`*** Update File: ${path}\n start\n+again\n`)));
  await code.command("View: Split Editor Right");
  await code.openFile(path);
  await code.command("View: Focus First Editor Group");
  await code.lens("Apply").dblclick();
  await code.tab("count.txt").and(code.page.locator(".dirty")).waitFor();
  await code.command("File: Save All");
  await becomes(path, "start\nagain\n");
  await code.command("fixpack: Revert Last Change");
  await code.decide("Revert");
  await code.notification("Reverted").waitFor();
  await code.command("File: Save All");
  await becomes(path, "start\n");
  await code.command("View: Join All Editor Groups");
});

scenario("refuses a patch in one sentence, with the rest behind Details", async () => {
  await code.pastePatch(
    v4a(`*** Update File: app/api.py\n@@ def publish\n-    return response.status\n+    return 0\n`),
  );
  const sentence = await code.notification("api.py").locator(".notification-list-item-message").innerText();
  assert.doesNotMatch(sentence, /status_code|--\w/);
  await code.answer("api.py", "Details");
  await code.editor.locator(".view-line", { hasText: "status_code" }).first().waitFor();
});

const ambiguous: Record<string, (path: string) => string> = {
  V4A: (path) => original("patches/ambiguous.v4a").replace("app/models.py", path),
  "SEARCH/REPLACE": (path) =>
    `${path}\n<<<<<<< SEARCH\n        return True\n=======\n        return self.total > 0\n>>>>>>> REPLACE\n`,
  compact: (path) => `${path}\n\n["        return True", 1, "        return True", "        return self.total > 0"]\n`,
};
for (const [format, patchOf] of Object.entries(ambiguous)) {
  scenario(
    `refuses an ambiguous ${format.replace("/", " and ")} patch, and applies it once a quick fix has pinned it`,
    async () => {
      const path = write(`app/models${format.length}.py`, original("app/models.py"));
      await code.pastePatch(patchOf(path));
      await code.answer(path, "Edit Patch");
      await code.showing("Untitled");
      await code.problems("ambiguous");
      assert.equal(read(path), original("app/models.py"));

      await code.goTo(3, 4);
      await code.pick(await code.quickFixMenu(), "Order");
      await code.problems();
      await code.lens("Apply").click();
      await code.decide("Apply");
      await becomes(path, want("models.py"));
    },
  );
}

scenario("aims a refused patch at the inner repository that it was meant for", async () => {
  const inner = write("inner/app/models.py", original("app/models.py"));
  session.commit("inner");
  await code.openFile(inner);
  await code.pastePatch(original("patches/ambiguous.v4a"));
  await code.answer("models.py", "Edit Patch");
  await code.lens("Apply patch").waitFor();
  await code.problems("ambiguous");
  await code.goTo(3, 4);
  await code.pick(await code.quickFixMenu(), "Order");
  await code.problems();
  await code.lens("Apply").click();
  await code.decide("Apply");
  await code.notification("Patched").waitFor();
  assert.equal(read("app/models.py"), original("app/models.py"));
  await becomes(inner, want("models.py"));
});

scenario("keeps a refused patch that names no file aimed at the file that was active", async () => {
  const path = write("app/unnamed.py", original("app/models.py"));
  await code.openFile(path);
  await code.pastePatch(
    "<<<<<<< SEARCH\n        return True\n=======\n        return self.total > 0\n>>>>>>> REPLACE\n",
  );
  await code.answer(path, "Edit Patch");
  await code.problems("ambiguous");
  await code.editor.locator(".view-line", { hasText: path }).waitFor();
  assert.equal(read(path), original("app/models.py"));
});

scenario("offers each place of a V4A hunk that fits twice in one function", async () => {
  const source = (last: string) => `def run():\n    first()\n    step()\n    second()\n    ${last}()\n`;
  const path = write("app/steps.py", source("step"));
  await code.openFile(
    write("other/steps.v4a", v4a(`*** Update File: ${path}\n@@ def run\n-    step()\n+    leap()\n`)),
  );
  await code.problems("ambiguous");
  await code.goTo(4, 4);
  await code.pick(await code.quickFixMenu(), "steps.py:5");
  await code.problems();
  await code.lens("Apply").click();
  await code.decide("Apply");
  await becomes(path, source("leap"));
});

scenario("places a patch in unsaved text of any language, and leaves that unsaved", async () => {
  await code.openFile("other/list.txt");
  await code.page.keyboard.insertText("bread\n");
  await code.openFile("patches/list.v4a");
  await code.page.locator('[id="status.editor.mode"]', { hasText: "V4A Patch" }).waitFor();
  await code.lens("Apply").click();
  await code.decide("Apply");
  await code.answer("list.txt", "Show");
  await code.shows(want("list.txt"));
  assert.equal(read("other/list.txt"), original("other/list.txt"));
  await code.saveEdit();
  assert.equal(read("other/list.txt"), want("list.txt"));
});

scenario("leaves alone a document that only shows an example of a patch", async () => {
  const example = "```\n" + v4a(replace("path/to/file.py", "old", "new")) + "```\n";
  await code.openFile(
    write("other/guide.md", `${original("other/install.md")}\nA patch looks like this:\n\n${example}`),
  );
  await code.problems("MD-S101-PIPE-TO-SHELL");
  assert.equal(await code.lens("Apply").count(), 0);
});
