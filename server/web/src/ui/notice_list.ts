import { effect } from "@preact/signals-core";
import { dismiss, notices, type Notice } from "../model/notices";
import { button, byId, element } from "./dom";

function card(notice: Notice): HTMLElement {
  const closer = (text: string, className: string, action?: () => void) =>
    button(text, className, () => {
      dismiss(notice);
      action?.();
    });
  const buttons = notice.retry
    ? [closer("Apply again", "primary", notice.retry), closer("Discard", "")]
    : [closer("Close", "")];
  const text = element("div", "", element("strong", "", notice.title), element("p", "", notice.reason));
  const node = element("div", "notice", text, ...buttons);
  node.setAttribute("role", "alert");
  return node;
}

export function mountNotices(): void {
  effect(() => byId("notices").replaceChildren(...notices.value.map(card)));
}
