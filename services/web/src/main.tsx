import { render } from "preact";
import "uplot/dist/uPlot.min.css";
import { App } from "./App.tsx";
import "./styles/base.css";
import "./styles/components.css";
import "./styles/tables.css";

render(<App />, document.getElementById("app") ?? document.body);
