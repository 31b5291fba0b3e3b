import type { Component } from "svelte";

export type Icon = Component<{ size?: number; class?: string }>;
