#pragma once

#include "model/notes/anchor.h"

namespace rdmascope {

struct Note {
    Anchor anchor;
    std::string text; ///< Empty for a bookmark.

    bool operator==(const Note&) const = default;
};

struct SavedQuery {
    std::string name;
    std::string sql;

    bool operator==(const SavedQuery&) const = default;
};

/// What the user has added to a case.
struct Notebook {
    std::vector<Note> notes;
    std::vector<SavedQuery> queries;

    bool operator==(const Notebook&) const = default;
};

/// Where the window stood when a case was saved.
struct SavedPlace {
    std::string view;
    TimeRange range;
    std::string filter;
    Anchor selection;
};

/// These two throw FileError if what is stored cannot be read.
Notebook notebookOf(const Case& trace);
std::optional<SavedPlace> savedPlaceOf(const Case& trace);

void storeNotebook(Case& trace, const Notebook& notebook);
/// Adds the notes and queries of a case that has become part of another, behind that many of its sources.
void addNotebook(const Case& from, Case& into, std::int64_t sourcesBefore);
void storePlace(Case& trace, const SavedPlace& place);

/// The positions of the notes: first those without a time, then by time.
std::vector<std::size_t> notesInOrder(const Case& trace, const Notebook& notebook);

} // namespace rdmascope
