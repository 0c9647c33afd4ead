import js from "@eslint/js";

const browser = [
  ...["AbortController", "AbortSignal", "Blob", "Option", "ResizeObserver", "TextDecoderStream", "TextEncoder"],
  ...["Response", "TransformStream"],
  ...["URL", "URLSearchParams", "atob", "btoa", "clearTimeout", "crypto", "document", "fetch", "setTimeout", "window"],
];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: Object.fromEntries(browser.map((name) => [name, "readonly"])) },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
];
