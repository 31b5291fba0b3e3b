import { expose } from "comlink";
import { gzipWriter } from "../files/zip/gzip.ts";

expose(gzipWriter());
