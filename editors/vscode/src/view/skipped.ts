import * as vscode from "vscode";
import type { SkippedPack } from "../protocol";
import type { Server } from "../server";
import { describe, openCommand, projectName, type Row, Tree } from "./tree";

/** A row of the Skipped view. */
export interface SkippedRow extends Row {
  /** Its entry of the skiplist. */
  pack: SkippedPack;
}

/** The packs on the skiplist of each project. */
export class SkippedView extends Tree<SkippedRow> {
  constructor(server: Server) {
    super("skipped", server, { canSelectMany: true });
  }

  /** Takes the chosen packs off their skiplists. */
  async unskip(clicked?: SkippedRow, rows?: SkippedRow[]): Promise<void> {
    const packs = this.chosen(clicked, rows).map(({ pack }) => pack);
    for (const uri of new Set(packs.map(({ root }) => root))) {
      const ids = packs.filter(({ root }) => root === uri).map(({ id }) => id);
      await this.server.execute("fixpack.unskip", { uri, ids });
    }
  }

  protected async load(): Promise<SkippedRow[]> {
    const { skipped = [] } = await this.server.execute("fixpack.skipped", {});
    this.view.description = skipped.length > 0 ? String(skipped.length) : undefined;
    return skipped.map(toRow);
  }
}

function toRow(pack: SkippedPack): SkippedRow {
  const reverted = pack.reason === "reverted";
  return {
    id: `${pack.root} ${pack.id}`,
    pack,
    label: pack.recipe,
    description: describe(pack.context, reverted && "reverted", projectName(pack.root)),
    tooltip: `${pack.recipe} in ${pack.context}\nIt is not proposed, because it was ${pack.reason}.`,
    iconPath: new vscode.ThemeIcon(reverted ? "discard" : "eye-closed"),
    command: pack.uri ? openCommand(pack.uri) : undefined,
  };
}
