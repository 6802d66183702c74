import type { Changes, Mirror } from "../mirror/mirror";
import type { Triple } from "../net/protocol";
import { Signal } from "../signal";

export interface ItemChoice {
  type: "item";
  id: number;
  /** Why it was removed, if we saw that. */
  removalCause?: string;
}
export type Choice =
  | ItemChoice
  | { type: "block"; cell: Triple }
  | { type: "minecart"; id: number }
  | { type: "player"; name: string };

export function isSame(one: Choice, other: Choice): boolean {
  const keyOf = (choice: Choice) =>
    "id" in choice ? choice.id : "name" in choice ? choice.name : String(choice.cell);
  return one.type === other.type && keyOf(one) === keyOf(other);
}

/** What the user has clicked: one thing, or two items to compare. */
export class Selection {
  choices: Choice[] = [];
  readonly changed = new Signal();

  constructor(private readonly mirror: Mirror) {
    mirror.changed.listen((changes) => this.take(changes));
  }

  get items(): ItemChoice[] {
    return this.choices.filter((choice) => choice.type === "item");
  }

  choose(choice: Choice | null): void {
    const [first] = this.items;
    const compares =
      first && choice?.type === "item" && choice.id !== first.id && this.isHere(first);
    this.choices = compares ? [first, choice] : choice ? [choice] : [];
    this.changed.send();
  }

  private isHere({ id }: ItemChoice): boolean {
    return this.mirror.items.find(id) >= 0;
  }

  private take({ fresh, merges, removals }: Changes): void {
    if (fresh) this.choose(null);
    const { causes } = this.mirror.welcome;
    const causeOf = ({ id }: ItemChoice): string | undefined =>
      causes[removals.outcomeOf(id) ?? -1];
    for (const item of this.items) {
      // When the selected clump is absorbed, select the survivor.
      while (causeOf(item) === "merged" && merges.outcomeOf(item.id) !== undefined) {
        item.id = Number(merges.outcomeOf(item.id));
      }
      item.removalCause = this.isHere(item) ? undefined : (causeOf(item) ?? item.removalCause);
    }
    const [first, second] = this.items;
    if (second && first.id === second.id) this.choose(first);
  }
}
