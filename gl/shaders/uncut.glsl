// In place of cut.glsl, for a mesh that is all ground.
bool is_cut() {
    return false;
}
