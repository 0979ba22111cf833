import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { eventually, type Workbench } from "./workbench";

/** One of fixpack's views in the side bar. */
export class View {
  constructor(
    private readonly code: Workbench,
    private readonly name: "Findings" | "Skipped" | "Journal",
  ) {}

  get pane(): Locator {
    const title = this.code.page.locator(".pane-header .title", { hasText: this.name });
    return this.code.page.locator(".sidebar .pane", { has: title });
  }

  async open(): Promise<void> {
    await this.code.command(`fixpack: Focus on ${this.name} View`);
    await this.pane.waitFor();
  }

  /** The first row with this text. */
  row(text: string | RegExp): Locator {
    return this.pane.locator(".monaco-list-row", { hasText: text }).first();
  }

  /** Waits until the rows on screen match these patterns, one each and in this order. */
  async lists(...patterns: RegExp[]): Promise<void> {
    await eventually(async () => {
      const rows = await this.pane
        .locator(".monaco-list-row")
        .evaluateAll((all: { offsetTop: number; textContent: string }[]) =>
          all.sort((a, b) => a.offsetTop - b.offsetTop).map((row) => row.textContent),
        );
      const matches = rows.length === patterns.length && rows.every((row, index) => patterns[index]?.test(row));
      assert.ok(matches, `${this.name} lists:\n${rows.join("\n")}`);
    });
  }

  /** Waits for a text outside the rows: in the title, above the rows or in their place. */
  async says(text: string | RegExp): Promise<void> {
    await this.pane.getByText(text).first().waitFor();
  }

  /** Presses one of the buttons that a row shows under the mouse. */
  async press(row: string | RegExp, button: string): Promise<void> {
    await this.row(row).hover();
    await this.row(row).getByRole("button", { name: button, exact: true }).click();
  }

  /** Presses a button in the view's title. */
  async pressInTitle(button: string): Promise<void> {
    await this.pane.locator(".pane-header").hover();
    await this.pane.locator(".pane-header").getByRole("button", { name: button }).click();
  }

  /** Picks an entry of a row's context menu. */
  async pickInMenu(row: string | RegExp, entry: string): Promise<void> {
    await this.row(row).click({ button: "right", position: { x: 60, y: 10 } });
    // The menu ignores clicks for a moment after it opens, but not keys.
    await this.code.page.getByRole("menuitem", { name: entry, exact: true }).hover();
    await this.code.page.keyboard.press("Enter");
  }

  async expand(row: string | RegExp): Promise<void> {
    if ((await this.row(row).getAttribute("aria-expanded")) === "false") {
      await this.row(row).locator(".monaco-tl-twistie").click();
    }
  }

  async groupBy(grouping: "Pack" | "File" | "Rule"): Promise<void> {
    await this.pressInTitle("Group Findings By");
    await this.code.row(new RegExp(`^\\s*${grouping}`)).click();
  }
}
