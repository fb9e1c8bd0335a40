// For all of the project's TypeScript and JavaScript. Run from the project's root, as scripts/lint does.
import js from "@eslint/js";
import globals from "globals";
import { fileURLToPath } from "node:url";
import typescript from "typescript-eslint";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default typescript.config(
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: "error",
      "no-restricted-syntax": ["error", "JSXAttribute[name.name='dangerouslySetInnerHTML']"],
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Users' text must stay text: use textContent." })),
      ],
    },
  },
  // Some of their functions run in the browser.
  {
    files: ["tests/web/**", "tests/bench/**", "tests/platforms/**", "client_examples/three/**"],
    languageOptions: { globals: globals.browser },
  },
  // Its types come from the packed package, which only scripts/test-platforms has.
  { files: ["**/*.mts"], extends: [typescript.configs.strict] },
  {
    files: ["**/*.ts", "**/*.tsx"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: fileURLToPath(new URL(".", import.meta.url)) },
    },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
);
