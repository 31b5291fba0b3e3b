/** A work that was compiled or adapted into a package before it was published, where a bundler cannot see it. */
export type Component = [name: string, licence: string, holder: string];

interface Prebuilt {
  /** For compiled code, the version that `parts` describes. Another stops the build, so that it is checked again. */
  version?: string;
  source?: string;
  parts: Component[];
}

const SNAPPY: Component = ["A Snappy codec", "MIT", "2016 Zhipeng Jia"];

export const PREBUILT: Record<string, Prebuilt | undefined> = {
  "@duckdb/duckdb-wasm": {
    version: "1.32.0",
    source: "https://github.com/duckdb/duckdb-wasm and https://github.com/duckdb/duckdb (see third_party)",
    parts: [
      ["DuckDB", "MIT", "Stichting DuckDB Foundation"],
      ["ALP", "MIT", "CWI"],
      ["Apache Arrow, with ADBC and nanoarrow", "Apache-2.0", "The Apache Software Foundation"],
      ["concurrentqueue", "BSD-2-Clause AND Zlib", "Cameron Desrochers and Jeff Preshing"],
      ["cpp-httplib", "MIT", "Yuji Hirose"],
      ["Emscripten", "MIT", "the Emscripten authors"],
      ["fast_float", "MIT", "the fast_float authors"],
      ["FastPFor", "Apache-2.0", "Daniel Lemire and others"],
      ["FlatBuffers", "Apache-2.0", "Google Inc."],
      ["fmt", "MIT", "Victor Zverovich"],
      ["FSST", "MIT", "CWI, TU Munich and FSU Jena"],
      ["HyperLogLog, from Redis", "BSD-3-Clause", "Salvatore Sanfilippo, Oran Agra and Redis Labs, Inc."],
      ["jaro_winkler", "MIT", "Max Bachmann"],
      ["js-sha256", "MIT", "Chen, Yi-Cyuan"],
      ["libc++", "Apache-2.0", "the LLVM contributors"],
      [
        "libpg_query",
        "BSD-3-Clause AND PostgreSQL",
        "Lukas Fittl, the PostgreSQL Global Development Group and the Regents of the University of California",
      ],
      ["Mbed TLS", "Apache-2.0", "the Mbed TLS contributors"],
      ["miniz", "MIT", "Rich Geldreich, RAD Game Tools and Valve Software"],
      ["musl", "MIT", "Rich Felker and others"],
      ["PCG", "MIT", "Melissa O'Neill and the PCG contributors"],
      ["pdqsort", "Zlib", "Orson Peters"],
      ["RapidJSON", "MIT", "THL A29 Limited and Milo Yip"],
      ["RE2", "BSD-3-Clause", "the RE2 authors"],
      ["robin-hood-hashing", "MIT", "Martin Ankerl"],
      ["ska_sort", "BSL-1.0", "Malte Skarupke"],
      ["SkipList", "MIT", "Paul Ross"],
      ["t-digest", "Apache-2.0", "Derrick R. Burns"],
      ["tslib", "0BSD", "Microsoft Corporation"],
      ["utf8proc", "MIT", "the Julia developers and Public Software Group"],
      ["vergesort", "MIT", "Morwenn and Orson Peters"],
      ["wasm-feature-detect", "Apache-2.0", "Google Inc."],
      ["web-worker", "Apache-2.0", "Google LLC"],
      ["yyjson", "MIT", "YaoYuan"],
      ["Zstandard", "BSD-3-Clause", "Meta Platforms, Inc. and affiliates"],
    ],
  },
  elkjs: {
    version: "0.13.0",
    source: "https://github.com/kieler/elkjs and https://github.com/eclipse-elk/elk",
    parts: [
      ["Eclipse Layout Kernel", "EPL-2.0", "Kiel University and others"],
      ["Eclipse Modeling Framework", "EPL-2.0", "IBM Corporation and others"],
      ["Guava", "Apache-2.0", "the Guava authors"],
      ["GWT", "Apache-2.0", "Google Inc."],
      ["Xtext's Xbase library", "EPL-2.0", "itemis AG and others"],
    ],
  },
  hyparquet: { parts: [SNAPPY] },
  "hyparquet-writer": { parts: [SNAPPY] },
  "hyparquet-compressors": {
    parts: [
      ["A Brotli decoder", "MIT AND Apache-2.0", "2015 Devon Govett and 2013 Google Inc."],
      ["fflate", "MIT", "2023 Arjun Barrett"],
    ],
  },
};

/** The service worker is made of these, by a bundler of its own that runs after the app's. */
export const SERVICE_WORKER_PACKAGES = ["workbox-core", "workbox-precaching", "workbox-routing", "workbox-strategies"];
