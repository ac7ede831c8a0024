// A call tree as a differential flame graph.
import { useState } from "preact/hooks";
import { formatCost, formatDifference, formatInteger } from "../format.ts";
import { type CallTreeNode, layOutFlameGraph, type WidthMode } from "./flameLayout.ts";

const rowHeight = 24;
const minWidth = 0.002;
const modes: WidthMode[] = ["change", "base", "head"];

function describeNode(node: CallTreeNode): string {
  const { base, head, baseCalls, headCalls, file, line } = node;
  const costs = `${formatCost(base, "instructions")} to ${formatCost(head, "instructions")}`;
  return [
    `${node.function}: ${formatDifference(head - base, "instructions")} instructions (${costs})`,
    baseCalls + headCalls > 0 &&
      `calls: ${formatInteger(baseCalls)} to ${formatInteger(headCalls)}`,
    line > 0 && `${file}:${line}${node.isChanged ? ", which the branch changes" : ""}`,
  ]
    .filter(Boolean)
    .join("; ");
}

export function FlameGraph({ nodes }: { nodes: CallTreeNode[] }) {
  const hasChange = nodes.some(({ base, head }) => base !== head);
  const [mode, setMode] = useState<WidthMode>(hasChange ? "change" : "head");
  const [rootIndex, setRootIndex] = useState(0);
  const [hoveredIndex, setHoveredIndex] = useState<number>();
  const boxes = layOutFlameGraph(nodes, mode, rootIndex).filter(({ width }) => width >= minWidth);
  const rowCount = Math.max(0, ...boxes.map(({ row }) => row + 1));
  const described = nodes[hoveredIndex ?? rootIndex];
  return (
    <>
      <div class="filters">
        <label>
          Width{" "}
          <select
            value={mode}
            onChange={({ currentTarget }) => {
              setMode(currentTarget.value as WidthMode);
              setRootIndex(0);
            }}
          >
            {modes.map((option) => (
              <option key={option}>{option}</option>
            ))}
          </select>
        </label>
      </div>
      <p class="lead">Red is slower and green is faster. Select a box to zoom in.</p>
      <div class="flame" style={{ height: `${rowCount * rowHeight}px` }}>
        {boxes.map(({ index, row, left, width }) => {
          const node = nodes[index];
          if (!node) return null;
          const change = (node.head - node.base) / Math.max(node.head, node.base, 1);
          const showDetails = () => {
            setHoveredIndex(index);
          };
          return (
            <button
              key={index}
              type="button"
              class={`${change > 0 ? "slower" : "faster"}${node.isChanged ? " changed" : ""}`}
              title={describeNode(node)}
              style={{
                top: `${row * rowHeight}px`,
                left: `${100 * left}%`,
                width: `${100 * width}%`,
                "--strength": `${45 * Math.sqrt(Math.abs(change))}%`,
              }}
              onClick={() => {
                setRootIndex(index);
              }}
              onMouseEnter={showDetails}
              onFocus={showDetails}
            >
              {node.function}
            </button>
          );
        })}
      </div>
      <p class="lead flame-details">{described && describeNode(described)}</p>
    </>
  );
}
