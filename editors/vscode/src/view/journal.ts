import * as vscode from "vscode";
import type { Run } from "../protocol";
import type { Server } from "../server";
import { count } from "../words";
import { describe, openCommand, projectName, type Row, Tree } from "./tree";

/** A row of the Journal view: a run, or one of its files. */
export interface JournalRow extends Row {
  /** Its entry of the journal. */
  run?: Run;
}

/** The changes that fixpack has made in each project, newest first. */
export class JournalView extends Tree<JournalRow> {
  constructor(server: Server) {
    super("journal", server);
  }

  /** Shows what undoing the chosen run would change, and undoes it if the user agrees. */
  async revert(clicked?: JournalRow): Promise<void> {
    const run = this.chosen(clicked)[0]?.run;
    if (run) {
      await this.server.execute("fixpack.revert", { uri: run.root, journal: run.id, review: "always" });
    }
  }

  protected async load(): Promise<JournalRow[]> {
    const { runs = [] } = await this.server.execute("fixpack.journal", {});
    return runs.map(toRow);
  }
}

function toRow(run: Run): JournalRow {
  const id = `${run.root} ${run.id}`;
  const files = run.files ?? [];
  const time = new Date(run.time).toLocaleString(vscode.env.language, { dateStyle: "medium", timeStyle: "short" });
  return {
    id,
    run,
    label: run.title,
    description: describe(projectName(run.root), time),
    tooltip: `${run.title}\n${describe(`Run ${run.id}`, count(files.length, "file"), time)}`,
    iconPath: new vscode.ThemeIcon("history", run.canRevert ? undefined : new vscode.ThemeColor("disabledForeground")),
    collapsibleState: files.length > 0 ? vscode.TreeItemCollapsibleState.Collapsed : undefined,
    contextValue: run.canRevert ? "revertible" : undefined,
    children: files.map(({ uri, path }) => ({
      id: `${id} ${uri}`,
      label: path,
      resourceUri: vscode.Uri.parse(uri),
      iconPath: vscode.ThemeIcon.File,
      command: openCommand(uri),
    })),
  };
}
