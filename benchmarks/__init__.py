"""Speed, measured side by side in one run. All inputs are simulated unless a line says otherwise."""
