import type { Cluster } from "./types";

const isLocal = ({ hostname }: URL) => /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?])$/.test(hostname);

function parsed(address: string): URL | undefined {
  try {
    return new URL(address);
  } catch {
    return undefined;
  }
}

/**
 * The origins of the nodes that a page at `origin` may move to, the best first: those that are up, from the one
 * after its own. Its token goes with it, so it never leaves TLS, nor goes from the network to the viewer's own machine.
 */
export function otherOrigins({ node: own, nodes }: Cluster, origin: string): string[] {
  const here = new URL(origin);
  const next = nodes.findIndex(({ name }) => name === own) + 1;
  const others = [...nodes.slice(next), ...nodes.slice(0, next)].filter(({ name }) => name !== own);
  others.sort((a, b) => Number(b.state === "up") - Number(a.state === "up"));
  return others.flatMap(({ http }) => {
    const url = parsed(http);
    const safe = url && ["https:", here.protocol].includes(url.protocol) && (isLocal(here) || !isLocal(url));
    return safe ? [url.origin] : [];
  });
}
