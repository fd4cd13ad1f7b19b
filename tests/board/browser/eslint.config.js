// Run from the top of the project, so that it covers the pages as well as their tests.

import js from "@eslint/js";
import globals from "globals";

const markup = [
  "innerHTML",
  "outerHTML",
  "insertAdjacentHTML",
  "setHTMLUnsafe",
  "createContextualFragment",
  "srcdoc",
];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "A log's text goes in as text." })),
      ],
    },
  },
  { files: ["tests/**", "web/pack.js"], languageOptions: { globals: globals.node } },
  {
    files: ["web/page/**"],
    languageOptions: {
      globals: {
        WORKER_SOURCE: "readonly",
        BUILD: "readonly",
        CLIENT_SIZE: "readonly",
        REHEARSAL_SIZE: "readonly",
      },
    },
  },
];
