// One script and one style sheet, which services/render/Html.cpp inlines into page.html.
import { defineConfig } from "vite";

export default defineConfig({
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  build: {
    emptyOutDir: true,
    license: { fileName: "THIRD_PARTY_LICENSES.md" },
    // A lower target would rewrite light-dark(), which the theme button relies on.
    cssTarget: "chrome123",
    lib: {
      entry: "src/main.tsx",
      formats: ["iife"],
      name: "regbench",
      fileName: () => "app.js",
      cssFileName: "app",
    },
  },
});
