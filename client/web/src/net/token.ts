import { Signal } from "../signal";
import { store, stored } from "../storage";
import { ACCESS, type Access, probe } from "./socket";

const PROBE_AGAIN_MS = 1000;

/** The token in a link that `serve` printed, if the text is one. */
export function tokenInLink(text: string): string | null {
  return text.includes("#") ? new URLSearchParams(text.split("#")[1]).get("token") : null;
}

/** Takes the token out of the address, where a screenshot or a shared link would give it away. */
function takeFromAddress(): string | null {
  const given = tokenInLink(location.hash);
  if (given !== null) history.replaceState(null, "", location.pathname + location.search);
  return given;
}

/** The tab's token. Another takes its place only once the server has shown that it can do more. */
export class Tokens {
  held = stored("token");
  /** What the held token can do on the present connection, once the server has said. */
  access: Access | null = null;
  /** Whether the held token once did more than it does now, as after a restart of the server. */
  outdated = false;
  readonly adopted = new Signal();
  /** An offered token was no better than the held one. The value is what it could have done. */
  readonly declined = new Signal<Access>();
  private offered: string | null = null;

  constructor() {
    const given = takeFromAddress() || stored("offered token");
    if (given && !this.held) this.hold(given);
    else if (given && given !== this.held) this.offer(given);
    addEventListener("hashchange", () => {
      const token = takeFromAddress();
      if (token && (token !== this.held || this.access === "none")) this.offer(token);
    });
  }

  get checking(): boolean {
    return this.offered !== null;
  }

  /** Notes the server's answer to the held token. */
  granted(access: Access): void {
    this.access = access;
    this.outdated = ACCESS.indexOf(access) < ACCESS.indexOf(stored("access") as Access);
    if (this.held && !this.outdated) store("access", access);
  }

  /** While the server is away the offer waits, also across a reload. A newer offer ends it. */
  async offer(token: string): Promise<void> {
    if (token === this.offered) return;
    this.setOffered(token);
    while (this.offered === token) {
      const access = await probe(token);
      if (this.offered !== token || (access && this.decide(token, access))) return;
      await new Promise((resume) => setTimeout(resume, PROBE_AGAIN_MS));
    }
  }

  /** False if that must wait until we know what the held token can do. */
  private decide(token: string, access: Access): boolean {
    if (access === "watch" && this.access === null) return false;
    this.setOffered(null);
    if (access === "command" || (access === "watch" && this.access === "none")) {
      this.hold(token);
      this.adopted.send();
    } else {
      this.declined.send(access);
    }
    return true;
  }

  private hold(token: string): void {
    this.held = token;
    this.outdated = false;
    store("token", token);
    store("access", "none");
  }

  private setOffered(token: string | null): void {
    this.offered = token;
    store("offered token", token ?? "");
  }
}
