import { posix } from "node:path";
import * as vscode from "vscode";
import { setContext } from "./context";
import { Documents } from "./documents";
import type { Review } from "./protocol";
import { allTabs, isOnScreen } from "./tabs";
import { markWhiteSpace, respacedLines } from "./white-space";

const scheme = "fixpack-review";

// A warning is shown in one half of a side-by-side diff, which does not wrap lines.
const warningLine = /\S.{0,39}(?=\s|$)|\S+/g;

/**
 * Shows a change in VS Code's diff editor until the user accepts or discards it. The buttons are in the editor's
 * title and in the status bar, where they cover nothing. One review is open at a time.
 */
export class Reviews implements vscode.Disposable {
  private readonly documents = new Documents(scheme);
  private readonly acceptButton = statusButton("accept", 1);
  private readonly discardButton = statusButton("discard", 0);
  /** The latest review, and the function that answers it. */
  private latest: { review: Review; answer: (accepted: boolean) => void } | undefined;
  /** The review whose tab is showing. */
  private onScreen: Review | undefined;
  /** Settles when the latest review's tab has closed. */
  private closed: Promise<unknown> = Promise.resolve();

  constructor() {
    this.acceptButton.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    this.discardButton.text = "$(close) Discard";
    this.discardButton.tooltip = "Close the review, and change nothing";
  }

  /** Reports whether the user accepts the change. Closing its tab discards it, and so does a newer review. */
  async ask(review: Review, token: vscode.CancellationToken): Promise<boolean> {
    const { title, accept, unlessVisible, files = [], warnings = [] } = review;
    if (files.length === 0) {
      const options = { modal: true, detail: warnings.join("\n\n") };
      return (await vscode.window.showWarningMessage(title, options, accept)) === accept;
    }
    if (unlessVisible && files.every(({ uri }) => isOnScreen(vscode.Uri.parse(uri)))) {
      return true;
    }
    this.decide(false);
    const decision = new Promise<boolean>((resolve) => {
      this.latest = { review, answer: resolve };
      token.onCancellationRequested(() => {
        resolve(false);
      });
    });
    const shown = this.closed.then(() => this.show(review, decision));
    this.closed = shown.catch(() => undefined); // the server is told of the error
    return shown;
  }

  /** Accepts or discards the open review, if there is one. */
  decide(accepted: boolean): void {
    // A second click on Apply must not accept the next review before it is on the screen.
    if (this.onScreen === this.latest?.review || !accepted) {
      this.latest?.answer(accepted);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.documents, this.acceptButton, this.discardButton).dispose();
  }

  /** Keeps the review open until the decision is made or its tab is closed. */
  private async show(review: Review, decision: Promise<boolean>): Promise<boolean> {
    const title = tabTitle(review);
    // The API has no type for the tab of several diffs, so it is known by its title.
    const tabs = () => allTabs().filter((tab) => tab.label.startsWith(title));
    await this.open(title, review);

    let watcher: vscode.Disposable | undefined;
    let timer: NodeJS.Timeout | undefined;
    const tabClosed = new Promise<false>((resolve) => {
      const update = () => {
        this.showButtons(tabs().some((tab) => tab.isActive) ? review : undefined);
        setContext(
          "reviewIsActive",
          tabs().some((tab) => tab.isActive && tab.group.isActive),
        );
        if (tabs().length === 0) {
          resolve(false);
        }
      };
      // A tab that is dragged to another group is closed before it is opened.
      const updateSoon = () => {
        clearTimeout(timer);
        timer = setTimeout(update, 50);
      };
      const { onDidChangeTabs, onDidChangeTabGroups } = vscode.window.tabGroups;
      watcher = vscode.Disposable.from(onDidChangeTabs(updateSoon), onDidChangeTabGroups(updateSoon));
      update();
    });
    const accepted = await Promise.race([decision, tabClosed]);
    watcher?.dispose();
    clearTimeout(timer);
    await vscode.window.tabGroups.close(tabs());
    this.showButtons(undefined);
    setContext("reviewIsActive", false);
    this.documents.clear();
    return accepted;
  }

  /** Opens one changed file as a diff. Anything more needs the editor for several, which also labels each file. */
  private async open(title: string, { files = [], warnings = [], diff = "" }: Review): Promise<void> {
    const respaced = respacedLines(diff);
    const side = (path: string, text = "") => {
      return this.documents.add(posix.join("/", path), markWhiteSpace(text, respaced));
    };
    const diffs = files.map(({ uri, path, action, movedFrom, before, after }) => [
      vscode.Uri.parse(uri),
      action === "add" ? undefined : side(movedFrom ?? path, before),
      action === "delete" ? undefined : side(path, after),
    ]);
    if (warnings.length > 0) {
      // As the first entry they are seen first, and unlike a notification they neither fade nor cover the change.
      const lines = warnings.map((warning) => `⚠ ${(warning.match(warningLine) ?? []).join("\n  ")}`);
      const note = side("Warnings (not a file)", lines.join("\n"));
      diffs.unshift([note, undefined, note]);
    }
    if (diffs.length === 1 && files[0]?.action === "update") {
      const [, before, after] = diffs.flat();
      await vscode.commands.executeCommand("vscode.diff", before, after, title, { preview: false });
      await wrapLines();
    } else {
      await vscode.commands.executeCommand("vscode.changes", title, diffs);
      // A preview tab would be replaced, and so discarded, by the next file that the user looks at.
      await vscode.commands.executeCommand("workbench.action.keepEditor");
    }
  }

  /** Shows the buttons of the review that is on the screen, or hides them if none is. */
  private showButtons(review: Review | undefined): void {
    this.onScreen = review;
    setContext("review", review?.accept);
    if (review) {
      this.acceptButton.text = `$(check) ${review.accept}`;
      this.acceptButton.tooltip = review.title;
      this.acceptButton.show();
      this.discardButton.show();
    } else {
      this.acceptButton.hide();
      this.discardButton.hide();
    }
  }
}

/** VS Code adds the number of entries to the title of several diffs. It is not said twice, unless a warning is among them. */
function tabTitle({ title, warnings = [] }: Review): string {
  return `Review: ${warnings.length > 0 ? title : title.replace(/( in)? \d+ files$/, "")}`;
}

/** Wraps the lines of the active diff, since many fixes are at the end of a line that is wider than half the editor. */
async function wrapLines(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  const settings = vscode.workspace.getConfiguration(undefined, document);
  const isOff = settings.get("diffEditor.wordWrap") === "inherit" && settings.get("editor.wordWrap") === "off";
  if (isOff && document?.uri.scheme === scheme) {
    await vscode.commands.executeCommand("editor.action.toggleWordWrap");
  }
}

function statusButton(verb: string, priority: number): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(verb, vscode.StatusBarAlignment.Left, priority);
  item.name = `fixpack: ${verb} a review`;
  item.command = `fixpack.review.${verb}`;
  return item;
}
