/** The 37 doubles that start a frame. Its keys are in that order. */
export function numbers(frame) {
  return Object.values(frame).flat().slice(0, 37);
}
