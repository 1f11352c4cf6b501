# Writes OUTPUT, a C++ file that holds every TOML file under FOLDER.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*.toml)
list(TRANSFORM names REPLACE "\\.toml$" "")
list(SORT names COMPARE NATURAL)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name}.toml text)
  string(APPEND entries "      {\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"scenarios/catalogue.hpp\"

std::span<const giveortake::BundledFile> giveortake::bundled_files() {
  static constexpr BundledFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
