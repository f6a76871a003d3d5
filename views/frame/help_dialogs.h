#pragma once

#include "views/frame/commands.h"

class QDialog;

// Each opens without blocking, and deletes itself when closed.
namespace rdmascope {

QDialog* showStatusCodes(QWidget* parent);
QDialog* showKeys(QWidget* parent, const Commands& commands);
QDialog* showAbout(QWidget* parent);

} // namespace rdmascope
