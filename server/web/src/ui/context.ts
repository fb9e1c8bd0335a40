import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { App } from "../model/app";
import type { Stage } from "../scene/stage";

export interface Context extends App {
  stage: Stage;
  /** Each is called once for each frame of the display. */
  painters: Set<() => void>;
}

export const Shared = createContext<Context | undefined>(undefined);

export function useApp(): Context {
  const context = useContext(Shared);
  if (!context) throw new Error("A component is outside the page");
  return context;
}
