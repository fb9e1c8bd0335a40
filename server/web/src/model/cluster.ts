import { computed, effect, untracked } from "@preact/signals";
import type { Connection } from "../api/connection";
import type { Cluster } from "../api/types";
import { count } from "./format";
import type { Layout } from "./layout";
import { poll } from "./polling";

const POLL_MS = 1000;

/** Keeps `connection.cluster` current. A lone daemon is asked only once for each connection. */
export function watchCluster(connection: Connection, layout: Layout): void {
  const ask = () => void connection.askForCluster().catch(() => undefined);
  const clustered = computed(() => connection.cluster.value !== undefined);
  effect(() => connection.session.value && untracked(ask));
  poll(connection, clustered, POLL_MS, ask);
  effect(() => {
    if (!clustered.value && layout.panel.value === "Cluster") layout.panel.value = undefined;
  });
}

/** The worst that is wrong, in a few words; empty if nothing is. */
export function troubleOf({ node: own, leader, nodes }: Cluster): string {
  if (nodes.some(({ name, state }) => name === own && state === "cut_off"))
    return `No quorum: ${own} is cut off`;
  if (!leader) return "No quorum: changes are refused";
  const lost = nodes.filter(({ state }) => state !== "up").length;
  if (lost > 0) return `${count(lost, "node")} out of service`;
  const faulty = nodes.filter(({ fault }) => fault).length;
  return faulty > 0 ? `${count(faulty, "node")} with a fault` : "";
}
