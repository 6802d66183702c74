import { store, stored } from "../storage";

/** The token in a link that `serve` printed, if the text is one. */
export function tokenInLink(text: string): string | null {
  return text.includes("#") ? new URLSearchParams(text.split("#")[1]).get("token") : null;
}

/** Takes the token out of the address, where a screenshot or a shared link would give it away. */
export function findToken(): string | null {
  const given = tokenInLink(location.hash);
  if (given === null) return stored("token");
  history.replaceState(null, "", location.pathname + location.search);
  saveToken(given);
  return given;
}

export function saveToken(token: string): void {
  store("token", token);
}
