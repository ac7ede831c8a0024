// Form controls whose value is a parameter of the URL.
import { getParameter, navigate, type Parameters, updateHref } from "../router.ts";

interface FilterProps {
  parameter: string;
  label: string;
}

export function SearchFilter({ parameter, label }: FilterProps) {
  const value = getParameter(parameter);
  return (
    <label class="wide">
      <span>{label}</span>
      <input
        type="search"
        value={value}
        onInput={({ currentTarget }) => {
          // One history entry for a search, and not one for each character.
          navigate(
            updateHref({ [parameter]: currentTarget.value, page: "" }),
            value ? "replace" : "push",
          );
        }}
      />
    </label>
  );
}

interface SelectProps extends FilterProps {
  /** Pairs of a value and its label. */
  options: (readonly [string, string])[];
  value?: string;
  /** The parameters to change for a value, if not just `parameter`. */
  getChanges?: (value: string) => Parameters;
}

export function SelectFilter({
  parameter,
  label,
  options,
  value = getParameter(parameter),
  getChanges,
}: SelectProps) {
  // A link may hold a value that this report has no option for.
  const allOptions = options.some(([candidate]) => candidate === value)
    ? options
    : [...options, [value, value]];
  return (
    <label>
      <span>{label}</span>
      <select
        value={value}
        onChange={({ currentTarget: { value: selected } }) => {
          navigate(
            updateHref({ ...(getChanges?.(selected) ?? { [parameter]: selected }), page: "" }),
          );
        }}
      >
        {allOptions.map(([optionValue, optionLabel]) => (
          <option key={optionValue} value={optionValue}>
            {optionLabel}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Options for each distinct nonempty value, after one that selects them all. */
export const createOptions = (values: string[], allLabel: string) => [
  ["", allLabel] as const,
  ...[...new Set(values)]
    .filter(Boolean)
    .sort()
    .map((value) => [value, value] as const),
];

export const matchesSearch = (text: string, search: string) =>
  text.toLowerCase().includes(search.trim().toLowerCase());
