import * as vscode from "vscode";
import { setContext } from "../context";
import type { Documents } from "../documents";
import { showInfo } from "../messages";
import type { Item, List, ReviewMode } from "../protocol";
import type { Server } from "../server";
import { count } from "../words";
import { type FindingRow, groupRow, itemRow, moreRows, placeRow } from "./finding-rows";
import { describe, Tree } from "./tree";

/** How many rows a list shows at first, and how many each click on "more" adds. */
const pageSize = 200;
/** A limit that no list reaches. */
const unlimited = 2 ** 31 - 1;

type Grouping = "pack" | "file" | "rule";

/** The packs and findings of the whole workspace, best R* first. */
export class FindingsView extends Tree<FindingRow> {
  /** The server's latest answer for the top rows. */
  private list: List = {};
  /** The groups that have been expanded. Only their rows are asked for. */
  private readonly expanded = new Set<string>();
  /** The limit of each group that the user has asked more of. The top rows have the empty key. */
  private readonly limits = new Map<string, number>();

  /** `state` keeps the user's choices for this workspace. */
  constructor(
    server: Server,
    private readonly state: vscode.Memento,
    private readonly documents: Documents,
  ) {
    super("findings", server, { canSelectMany: true, showCollapseAll: true });
    this.view.onDidExpandElement(async ({ element: { group } }) => {
      if (group !== undefined) {
        this.expanded.add(group);
        await this.refresh();
      }
    });
  }

  /** Asks how to group the rows. */
  async chooseGrouping(): Promise<void> {
    const choices: { grouping: Grouping; label: string; detail: string }[] = [
      { grouping: "pack", label: "$(package) Pack", detail: "Packs and single findings, best R* first" },
      { grouping: "file", label: "$(file) File", detail: "Each file, with its packs and single findings" },
      { grouping: "rule", label: "$(law) Rule", detail: "Each rule, with its findings" },
    ];
    const picked = await vscode.window.showQuickPick(
      choices.map((choice) => ({ ...choice, description: choice.grouping === this.grouping ? "current" : "" })),
      { title: "Group Findings By" },
    );
    if (picked && picked.grouping !== this.grouping) {
      this.expanded.clear();
      this.limits.clear();
      await this.state.update("grouping", picked.grouping);
      await this.refresh();
    }
  }

  /** Hides or shows the old findings. Until this is called, the policy decides. */
  async setNewOnly(newOnly: boolean): Promise<void> {
    await this.state.update("newOnly", newOnly);
    await this.refresh();
  }

  /** Shows another page of a group's rows, or of the top rows for the empty key. */
  async showMore(group: string): Promise<void> {
    this.limits.set(group, this.limit(group) + pageSize);
    await this.refresh();
  }

  /** Opens the whole text of what could not be checked. */
  async showNotices(): Promise<void> {
    await this.documents.show("Not checked", this.list.notices?.join("\n\n") ?? "");
  }

  /** Applies the fixes of the chosen rows as one edit. */
  async apply(how: { review: ReviewMode; checks: boolean }, clicked?: FindingRow, rows?: FindingRow[]): Promise<void> {
    await this.applyItems(await this.itemsOf(this.chosen(clicked, rows)), how);
  }

  /** Reviews every fix in the list, also those beyond the rows that are shown. */
  async previewAll(): Promise<void> {
    const all = await this.server.execute("fixpack.list", { newOnly: this.newOnly, limit: unlimited, wait: true });
    await this.applyItems(all.items ?? [], { review: "always", checks: false });
  }

  /** Puts the packs of the chosen rows on the skiplist. */
  async skip(clicked?: FindingRow, rows?: FindingRow[]): Promise<void> {
    const items = await this.itemsOf(this.chosen(clicked, rows));
    const packs = items.filter(({ canSkip }) => canSkip).map(({ uri, id }) => ({ uri, id }));
    if (packs.length === 0) {
      showInfo("There is no pack to skip here.");
      return;
    }
    await this.server.execute("fixpack.skipPacks", { packs, newOnly: this.newOnly });
  }

  protected async load(): Promise<FindingRow[]> {
    const [list, { projects = [] }] = await Promise.all([
      this.ask(undefined, this.limit("")),
      this.server.execute("fixpack.projects", {}),
    ]);
    const groups = await Promise.all((list.groups ?? []).map((group) => this.withChildren(groupRow(group))));
    this.list = list;
    const findings = count(list.findings ?? 0, list.newOnly ? "new finding" : "finding");
    this.view.description = describe(findings, list.scanning && "checking…");
    setContext("newOnly", list.newOnly);
    setContext("scanning", list.scanning);
    setContext("hasNotices", Boolean(list.notices?.length));
    setContext(
      "hasChecks",
      projects.some(({ hasChecks }) => hasChecks),
    );
    setContext(
      "lacksPolicy",
      projects.some(({ policy }) => !policy),
    );
    return [...groups, ...(list.items ?? []).map((item) => itemRow(item, "")), ...moreRows(list.more, "")];
  }

  protected override notice(): string | undefined {
    // The view runs lines together and cannot scroll this text, so it gets one line. A button has the rest.
    const [first, ...others] = this.list.notices ?? [];
    const rest = others.length > 0 ? ` (and ${count(others.length, "more notice")})` : "";
    return first && `⚠ ${first.replace(/\n.*/s, "")}${rest}`;
  }

  private get grouping(): Grouping {
    return this.state.get<Grouping>("grouping", "pack");
  }

  private get newOnly(): boolean | undefined {
    return this.state.get<boolean>("newOnly");
  }

  private limit(group: string): number {
    return this.limits.get(group) ?? pageSize;
  }

  /** Asks the server for the top rows, or for those of a group. */
  private ask(group: string | undefined, limit: number): Promise<List> {
    const groupBy = this.grouping === "pack" ? undefined : this.grouping;
    return this.server.execute("fixpack.list", { newOnly: this.newOnly, groupBy, group, limit });
  }

  private async withChildren(row: FindingRow): Promise<FindingRow> {
    if (row.group === undefined || !this.expanded.has(row.group)) {
      return row;
    }
    const { items = [], more } = await this.ask(row.group, this.limit(row.group));
    const toRow = this.grouping === "rule" ? placeRow : itemRow;
    return { ...row, children: [...items.map((item) => toRow(item, row.id)), ...moreRows(more, row.group)] };
  }

  /** Returns what the rows stand for. A group stands for all its items, and a pack for its findings. */
  private async itemsOf(rows: readonly FindingRow[]): Promise<Item[]> {
    const groups = await Promise.all(
      rows.flatMap(({ group }) => (group === undefined ? [] : this.ask(group, unlimited))),
    );
    const items = [...rows.flatMap(({ item }) => item ?? []), ...groups.flatMap(({ items }) => items ?? [])];
    const key = ({ uri, id }: Item) => `${uri} ${id}`;
    const distinct = new Map(items.map((item) => [key(item), item]));
    for (const member of items.flatMap(({ members }) => members ?? [])) {
      distinct.delete(key(member));
    }
    return [...distinct.values()];
  }

  private async applyItems(items: Item[], how: { review: ReviewMode; checks: boolean }): Promise<void> {
    const plans = items.flatMap(({ uri, plan }) => (plan ? { uri, id: plan } : []));
    if (plans.length === 0) {
      showInfo("None of these findings has a fix that fixpack can apply.");
      return;
    }
    await this.server.execute("fixpack.applyPlans", { plans, newOnly: this.newOnly, ...how });
  }
}
