import { LOST, Refusal } from "./connection";
import type { ApiError } from "./types";

/** A request to the daemon's HTTP door. `token` may be empty. Rejects with a `Refusal`. */
export async function callHttp(path: string, token: string, init: RequestInit = {}): Promise<Response> {
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  const response = await fetch(path, { cache: "no-store", headers, ...init }).catch(() => {
    throw new Refusal(LOST);
  });
  if (!response.ok) throw new Refusal((await response.json()) as ApiError);
  return response;
}
