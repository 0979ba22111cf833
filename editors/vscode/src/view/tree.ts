import * as vscode from "vscode";
import { setContext } from "../context";
import type { Server } from "../server";

/** A row of one of the views: the fields of a TreeItem in a plain object, so that rows can be copied and compared. */
export interface Row extends Omit<vscode.TreeItem, "id"> {
  /** Stays the same from one answer to the next, so that the row stays selected and expanded. */
  id: string;
  /** The rows under it, if they have been loaded. */
  children?: Row[];
}

/** A view of one of the server's lists. It asks the server only while it is visible. */
export abstract class Tree<R extends Row> implements vscode.TreeDataProvider<R>, vscode.Disposable {
  readonly view: vscode.TreeView<R>;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  /** The top rows. */
  protected rows: R[] = [];
  /** The latest refresh. Each waits for the one before, so that an old answer never replaces a newer one. */
  private lastRefresh = Promise.resolve();
  private refreshIsWaiting = false;

  constructor(
    private readonly name: string,
    protected readonly server: Server,
    options: { canSelectMany?: boolean; showCollapseAll?: boolean } = {},
  ) {
    this.view = vscode.window.createTreeView(`fixpack.${name}`, { treeDataProvider: this, ...options });
    this.subscriptions = vscode.Disposable.from(
      this.view,
      this.changed,
      this.view.onDidChangeVisibility(() => this.refresh()),
      server.onDidChangeLists(() => this.refresh()),
    );
  }

  /** Asks the server for the top rows. */
  protected abstract load(): Promise<R[]>;

  /** Brings the rows up to date, if the view is visible. */
  refresh(): Promise<void> {
    if (!this.refreshIsWaiting) {
      this.refreshIsWaiting = true;
      this.lastRefresh = this.lastRefresh.then(async () => {
        this.refreshIsWaiting = false;
        if (this.view.visible) {
          this.show(await this.loadOrExplain());
        }
      });
    }
    return this.lastRefresh;
  }

  getTreeItem(row: R): vscode.TreeItem {
    return Object.assign(new vscode.TreeItem(""), row);
  }

  getChildren(row?: R): R[] {
    return row ? ((row.children ?? []) as R[]) : this.rows;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Returns the rows that a command means: the selection if the clicked row is part of it. */
  protected chosen(clicked?: R, selection?: readonly (R | undefined)[]): R[] {
    if (!clicked) {
      // VS Code cannot tell which row was clicked while it draws the rows again.
      throw new Error("The list changed just as you clicked. Try again.");
    }
    return selection?.includes(clicked) ? selection.flatMap((row) => row ?? []) : [clicked];
  }

  /** Returns no rows if the server gives none, and then keeps the view from passing for an empty list. */
  private async loadOrExplain(): Promise<R[]> {
    try {
      const rows = await this.load();
      this.view.message = this.notice();
      setContext(`${this.name}.loaded`, true);
      return rows;
    } catch (error) {
      this.view.description = undefined;
      // For a server that is not running, package.json has a text with buttons.
      this.view.message = (await this.server.isRunning()) ? (error as Error).message : undefined;
      setContext(`${this.name}.loaded`, false);
      return [];
    }
  }

  /** Returns the text to show above the rows that were just loaded. */
  protected notice(): string | undefined {
    return undefined;
  }

  private show(rows: R[]): void {
    // Drawing the rows again closes their tooltips and can lose a click, so it is done only for a change.
    if (JSON.stringify(rows) !== JSON.stringify(this.rows)) {
      this.rows = rows;
      this.changed.fire();
    }
  }
}

/** Returns the command of a row that opens a file. */
export function openCommand(uri: string, selection?: vscode.Range): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), { selection }] };
}

/** Returns the name of a project if the workspace has several, to tell their rows apart. */
export function projectName(uri: string): string | undefined {
  const several = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
  return several ? vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri))?.name : undefined;
}

/** Joins the parts of a row's description, leaving out those that it lacks. */
export function describe(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
