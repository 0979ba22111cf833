import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { findProgram } from "./code-server";

// How long a condition may take. A shorter limit makes a failure quicker to find while a test is being written.
const limitMs = Number(process.env.FIXPACK_WAIT_MS ?? 60_000);

/** Repeats a check until it passes, and throws its last failure if it never does. */
export async function eventually(check: () => unknown): Promise<void> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    try {
      await check();
      return;
    } catch (failure) {
      if (Date.now() > deadline) {
        throw failure;
      }
      await pause(100);
    }
  }
}

/** VS Code in a browser, driven by keys and clicks as a user would. */
export class Workbench {
  private browser!: Browser;
  page!: Page;

  async launch(): Promise<void> {
    this.browser = await chromium.launch({
      executablePath: findProgram("chromium"),
      args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
    });
    this.page = await this.browser.newPage({
      viewport: { width: 1300, height: 1100 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    this.page.setDefaultTimeout(limitMs);
    // The workbench needs nothing but its own server.
    await this.page.context().route(
      ({ hostname }) => hostname !== "127.0.0.1",
      (route) => route.abort(),
    );
  }

  /** Opens a folder or a workspace file, in place of any that is open. */
  async open(url: string, what: { folder: string } | { workspace: string }): Promise<void> {
    const query = Object.entries(what).map(([kind, path]) => `${kind}=${encodeURIComponent(path)}`);
    await this.page.goto(`${url}?${query.join("&")}`);
    await this.started();
  }

  private async started(): Promise<void> {
    await this.page
      .locator(".sidebar .monaco-list-row")
      .first()
      .waitFor({ timeout: 3 * limitMs });
    // The palette has the extension's commands once its icon is there.
    await this.page.locator('.activitybar [aria-label^="fixpack"]').first().waitFor();
  }

  /** Opens another folder by the editor's own command, which stores its state first. */
  async openFolder(path: string): Promise<void> {
    await this.command("File: Open Folder...");
    await this.row("..").waitFor();
    await this.type(`${path}/`);
    await this.row(".git").waitFor();
    const loaded = this.page.waitForEvent("load");
    await this.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await loaded;
    await this.started();
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  get status(): Locator {
    return this.page.locator('[id="fixpack.fixpack.status"]');
  }

  get editor(): Locator {
    return this.page.locator(".editor-group-container.active .editor-instance > .monaco-editor");
  }

  /** A row of the quick pick that is open. */
  row(text: string | RegExp): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: text }).first();
  }

  async type(text: string): Promise<void> {
    await this.page.locator(".quick-input-box input:visible").fill(text);
  }

  /** Types into Quick Open, and accepts the row with this text. */
  private async quickOpen(text: string, row: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.type(text);
    await this.row(row).click();
  }

  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  /** Opens a file. One that is newer than the editor needs a folder in its path, or Quick Open may not find it yet. */
  async openFile(path: string): Promise<void> {
    const name = path.slice(path.lastIndexOf("/") + 1);
    await this.quickOpen(path, name);
    await this.showing(name);
  }

  /** Waits until the file of this name is the one being edited. */
  async showing(name: string): Promise<void> {
    await this.editor.and(this.page.locator(`.focused[data-uri*="${name}"]`)).waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.cursorAt(line, column);
  }

  async cursorAt(line: number, column: number): Promise<void> {
    await this.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line}, Col ${column}` }).waitFor();
  }

  /** Waits for the Problems panel to list exactly these codes, in any order. It leaves out hints. */
  async problems(...codes: string[]): Promise<void> {
    if (!(await this.page.locator(".markers-panel").isVisible())) {
      await this.command("View: Toggle Problems");
      await this.page.locator(".markers-panel").waitFor();
      await this.command("View: Focus Active Editor Group");
    }
    await eventually(async () => {
      const shown = await this.page.locator(".markers-panel .marker-code:visible").allInnerTexts();
      assert.deepEqual(shown.map((code) => code.replace(/[()]/g, "")).sort(), codes.sort());
    });
  }

  async hoverAt(line: number, column: number): Promise<Locator> {
    await this.goTo(line, column);
    await this.command("Show or Focus Hover");
    return this.page.locator(".monaco-hover:visible");
  }

  /** Opens the quick-fix menu at the cursor, and returns its entries. */
  quickFixMenu(): Promise<Locator> {
    return this.actionMenu("Control+.");
  }

  /** Opens the Refactor menu at the cursor, and returns its entries. */
  refactorMenu(): Promise<Locator> {
    return this.actionMenu("Control+Shift+R");
  }

  private async actionMenu(key: string): Promise<Locator> {
    const entries = this.page.locator(".action-widget .monaco-list-row.action");
    // VS Code closes the menu, or drops the request for it, whenever new diagnostics arrive.
    await eventually(async () => {
      await this.page.keyboard.press(key);
      await entries.first().waitFor({ timeout: 10_000 });
    });
    return entries;
  }

  async pick(entries: Locator, title: string | RegExp): Promise<void> {
    const entry = entries.filter({ hasText: title }).first();
    await entry.hover({ force: true }); // an overlay takes the clicks until the mouse has moved
    await entry.click();
  }

  lens(title: string): Locator {
    return this.editor.locator(".codelens-decoration a", { hasText: title }).first();
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text }).first();
  }

  /** Presses a button of the notification with this text. */
  async answer(text: string | RegExp, button: string): Promise<void> {
    await this.notification(text).getByRole("button", { name: button, exact: true }).click();
  }

  /** The tab with this text in its title. */
  tab(title: string | RegExp): Locator {
    return this.page.locator(".tabs-container .tab", { hasText: title });
  }

  /** A button in the title of the active editor. */
  titleButton(label: string): Locator {
    return this.page.locator(".editor-group-container.active .editor-actions .action-label", { hasText: label });
  }

  /** Waits for a review whose old or new side shows each of these texts. */
  async reviewShows(...texts: (string | RegExp)[]): Promise<void> {
    for (const text of texts) {
      await this.page.locator(".monaco-diff-editor .view-line:visible", { hasText: text }).first().waitFor();
    }
    await this.titleButton("Discard").waitFor();
  }

  /** Presses a button of the review, which then closes. */
  async decide(button: "Apply" | "Apply with Checks" | "Revert" | "Discard"): Promise<void> {
    await this.titleButton(button).click();
    await this.tab("Review:").waitFor({ state: "detached" });
  }

  /** Runs a line in a new terminal, and closes that. */
  async runInTerminal(line: string): Promise<void> {
    await this.command("Terminal: Create New Terminal in Editor Area");
    await this.page.locator(".editor-instance .xterm.focus").waitFor();
    await this.page.keyboard.type(`${line}; exit 0\n`);
    await this.page.locator(".editor-instance .xterm").waitFor({ state: "detached" });
  }

  /** Opens the list of commands that a policy wants trusted. */
  async reviewCommands(): Promise<void> {
    await this.notification("Do you trust it?").getByRole("button", { name: "Review Commands" }).click();
    await this.row("Trust and run").waitFor();
  }

  /** The lines that the active editor has on screen, with a line break wherever it wraps one. */
  async visibleText(): Promise<string> {
    // The page holds the lines in any order.
    const lines = await this.editor
      .locator(".view-line")
      .evaluateAll((all: { offsetTop: number; textContent: string }[]) =>
        all.sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent),
      );
    return lines.join("\n").replaceAll("\u00a0", " ");
  }

  /** Waits until the active editor shows exactly this text. */
  async shows(text: string): Promise<void> {
    await eventually(async () => {
      assert.equal(await this.visibleText(), text);
    });
  }

  async copy(text: string): Promise<void> {
    await this.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
  }

  /** Copies a patch, and runs the command that applies it. */
  async pastePatch(patch: string): Promise<void> {
    await this.copy(patch);
    await this.command("fixpack: Apply Patch from Clipboard");
  }

  /** Asks for the anchors that fit a request. */
  async findAnchor(request: string): Promise<void> {
    await this.command("fixpack: Find Anchor for a Request");
    await this.page.getByText("Describe the change").first().waitFor();
    await this.type(request);
    await this.page.keyboard.press("Enter");
  }

  /** Waits for an edit to the active file, and saves it. */
  async saveEdit(): Promise<void> {
    const unsaved = this.page.locator(".tab.active.dirty");
    await unsaved.waitFor();
    await this.page.keyboard.press("Control+s");
    await unsaved.waitFor({ state: "detached" });
  }

  /** Saves the active file as it is. It first makes an edit that changes nothing, to see when the save has ended. */
  async touchAndSave(): Promise<void> {
    await this.goTo(1, 1);
    await this.page.keyboard.press("Space");
    await this.page.keyboard.press("Backspace");
    await this.saveEdit();
  }

  /** Leaves nothing open for the next test. */
  async tidy(): Promise<void> {
    await this.page.keyboard.press("Escape");
    await this.page.keyboard.press("F6");
    const tabs = this.page.locator(".tabs-container .tab");
    for (let open = await tabs.count(); open > 0; open--) {
      await this.page.keyboard.press("F7");
      await tabs.nth(open - 1).waitFor({ state: "detached" });
    }
  }
}
