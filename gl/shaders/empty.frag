// For a pass that writes only depth.
void main() {}
